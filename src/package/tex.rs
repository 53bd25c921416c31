//! A statement in Markdown as TeX, for a host that takes nothing else.

use std::mem::take;

use pulldown_cmark::{Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd};

/// The body of a TeX statement. A first heading of the top level is the title, and is left out.
/// Only what stands between dollar signs reaches TeX as it is written. HTML comments are left out.
pub(super) fn of_markdown(markdown: &str) -> String {
    let mut events = parse(markdown).peekable();
    if let Some(Event::Start(Tag::Heading { level: HeadingLevel::H1, .. })) = events.peek() {
        events.find(|event| matches!(event, Event::End(TagEnd::Heading(_))));
    }
    let mut tex = String::new();
    let (mut is_in_code, mut is_first_cell) = (false, true);
    let (mut html, mut open_tags, mut link) = (String::new(), 0, None);
    for event in events {
        match event {
            Event::Start(Tag::TableCell) => {
                tex += if is_first_cell { "" } else { " & " };
                is_first_cell = false;
            }
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                link = Some(dest_url)
                    .filter(|_| !matches!(link_type, LinkType::Autolink | LinkType::Email));
            }
            Event::End(TagEnd::Link) => {
                tex.extend(
                    link.take().map(|address| format!(" (\\texttt{{{}}})", escape(&address))),
                );
            }
            Event::Html(line) => html += &line,
            Event::End(TagEnd::HtmlBlock) => {
                tex += &of_html(&take(&mut html), &mut open_tags);
                tex += &"}".repeat(take(&mut open_tags));
                tex += "\n\n";
            }
            Event::InlineHtml(tag) => tex += &of_html(&tag, &mut open_tags),
            Event::Start(tag) => {
                is_in_code = matches!(tag, Tag::CodeBlock(_));
                is_first_cell |= matches!(tag, Tag::TableHead | Tag::TableRow);
                tex += &opening(&tag);
            }
            Event::End(tag) => {
                is_in_code = false;
                if !matches!(tag, TagEnd::Emphasis | TagEnd::Strong) {
                    tex += &"}".repeat(take(&mut open_tags));
                }
                tex += closing(tag);
            }
            Event::Text(text) if is_in_code => {
                for line in text.lines() {
                    tex += &format!("\\texttt{{{}}}~\\\\\n", escape(line).replace(' ', "~"));
                }
            }
            Event::Text(text) => tex += &escape(&text),
            Event::Code(text) => tex += &format!("\\texttt{{{}}}", escape(&text)),
            Event::InlineMath(formula) => tex += &format!("${}$", of_formula(&formula)),
            Event::DisplayMath(formula) if is_own_display(&formula) => tex += &of_formula(&formula),
            Event::DisplayMath(formula) => tex += &format!("\\[{}\\]", of_formula(&formula)),
            Event::SoftBreak => tex += "\n",
            Event::HardBreak => tex += "\\newline\n",
            Event::Rule | Event::FootnoteReference(_) | Event::TaskListMarker(_) => {}
        }
    }
    // Web pages know these commands, and TeX does not.
    let mut definitions = String::new();
    for (command, sign) in [("\\lt", '<'), ("\\gt", '>')] {
        if tex.contains(command) {
            definitions += &format!("\\providecommand{{{command}}}{{{sign}}}\n");
        }
    }
    definitions + tex.trim_end() + "\n"
}

/// True if a formula is an environment that TeX refuses within `\[` and `\]`.
fn is_own_display(formula: &str) -> bool {
    let name = formula
        .trim_start()
        .strip_prefix("\\begin{")
        .and_then(|rest| rest.split(['*', '}']).next());
    matches!(name, Some("align" | "equation" | "gather" | "multline"))
}

/// Replaces the mathematical signs that TeX's fonts lack.
fn of_formula(formula: &str) -> String {
    let mut tex = String::new();
    for character in formula.chars() {
        match sign(character) {
            Some(command) => tex.extend([&command, " "]),
            None => tex.push(character),
        }
    }
    tex
}

/// The TeX formula for a sign that people type as one character.
fn sign(character: char) -> Option<String> {
    let digit_in = |digits: &str| digits.chars().position(|digit| digit == character);
    if let Some(digit) = digit_in("⁰¹²³⁴⁵⁶⁷⁸⁹") {
        return Some(format!("{{}}^{digit}"));
    } else if let Some(digit) = digit_in("₀₁₂₃₄₅₆₇₈₉") {
        return Some(format!("{{}}_{digit}"));
    }
    let command = match character {
        '≤' => "\\le",
        '≥' => "\\ge",
        '≠' => "\\ne",
        '−' => "-",
        '×' => "\\times",
        '·' | '⋅' => "\\cdot",
        '±' => "\\pm",
        '→' => "\\to",
        '∈' => "\\in",
        '∞' => "\\infty",
        _ => return None,
    };
    Some(command.to_owned())
}

/// Converts the few tags that statements use. Comments are left out, and other tags stay text.
/// `open_tags` counts the braces that are not closed yet.
fn of_html(mut html: &str, open_tags: &mut usize) -> String {
    let mut tex = String::new();
    while let Some(start) = html.find('<') {
        tex += &escape(&html[..start]);
        html = &html[start..];
        let closer = if html.starts_with("<!--") { "-->" } else { ">" };
        let tag;
        (tag, html) = html.split_at(html.find(closer).map_or(html.len(), |at| at + closer.len()));
        match tag.to_lowercase().as_str() {
            "<br>" | "<br/>" | "<br />" => tex += "\\leavevmode\\newline{}",
            name @ ("<sup>" | "<sub>") => {
                tex += if name == "<sup>" { "\\textsuperscript{" } else { "\\textsubscript{" };
                *open_tags += 1;
            }
            "</sup>" | "</sub>" if *open_tags > 0 => {
                tex += "}";
                *open_tags -= 1;
            }
            _ if tag.starts_with("<!--") => {}
            _ => tex += &escape(tag),
        }
    }
    tex + &escape(html)
}

/// Returns the first character of a TeX text that Kattis's usual fonts may lack.
pub(super) fn rare_character(tex: &str) -> Option<char> {
    let is_usual = |character: char| character < '\u{180}' || "‘’“”–—…".contains(character);
    tex.chars().find(|&character| !is_usual(character))
}

pub(super) fn has_picture(markdown: &str) -> bool {
    parse(markdown).any(|event| matches!(event, Event::Start(Tag::Image { .. })))
}

fn parse(markdown: &str) -> Parser<'_> {
    Parser::new_ext(markdown, Options::ENABLE_MATH | Options::ENABLE_TABLES)
}

fn opening(tag: &Tag<'_>) -> String {
    let text = match tag {
        Tag::Heading { level: HeadingLevel::H1 | HeadingLevel::H2, .. } => "\\section*{",
        Tag::Heading { .. } => "\\subsection*{",
        Tag::BlockQuote(_) => "\\begin{quote}\n",
        Tag::CodeBlock(_) => "\\begin{flushleft}\n",
        Tag::List(Some(_)) => "\\begin{enumerate}\n",
        Tag::List(None) => "\\begin{itemize}\n",
        Tag::Item => "\\item ",
        Tag::Emphasis => "\\emph{",
        Tag::Strong => "\\textbf{",
        Tag::Table(columns) => {
            // A column of a fixed width breaks its lines, so that no text runs off the page.
            let column = format!("p{{{:.2}\\linewidth}}", 0.8 / columns.len() as f64);
            return format!("\\begin{{tabular}}{{{}}}\n", column.repeat(columns.len()));
        }
        _ => "",
    };
    text.to_owned()
}

fn closing(tag: TagEnd) -> &'static str {
    match tag {
        TagEnd::Paragraph => "\n\n",
        TagEnd::Heading(_) => "}\n\n",
        TagEnd::BlockQuote(_) => "\\end{quote}\n\n",
        TagEnd::CodeBlock => "\\end{flushleft}\n\n",
        TagEnd::List(true) => "\\end{enumerate}\n\n",
        TagEnd::List(false) => "\\end{itemize}\n\n",
        TagEnd::Item => "\n",
        TagEnd::Emphasis | TagEnd::Strong => "}",
        TagEnd::TableHead => " \\\\ \\hline\n",
        TagEnd::TableRow => " \\\\\n",
        TagEnd::Table => "\\end{tabular}\n\n",
        _ => "",
    }
}

/// TeX that prints this text as it is.
pub(super) fn escape(text: &str) -> String {
    let mut tex = String::new();
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => tex.extend(['\\', character]),
            '\\' => tex += "\\textbackslash{}",
            '^' => tex += "\\textasciicircum{}",
            '~' => tex += "\\textasciitilde{}",
            '<' => tex += "\\textless{}",
            '>' => tex += "\\textgreater{}",
            '|' => tex += "\\textbar{}",
            '"' => tex += "\\textquotedbl{}",
            // A command before one of these could take it for its argument.
            '[' | '*' => tex.extend(['{', character, '}']),
            // Two hyphens would be printed as one dash.
            '-' if tex.ends_with('-') => tex += "\\mbox{-}",
            _ => match sign(character) {
                Some(formula) => tex += &format!("\\({formula}\\)"),
                None => tex.push(character),
            },
        }
    }
    tex
}
