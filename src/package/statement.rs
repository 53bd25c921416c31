//! The statement of a package: the setter's file, or else a short one from the problem file.

use std::fs;

use super::{
    Package, PackageError,
    cpp::{coordinates, limited_fields, map_rows, span_of},
    layout::Layout,
    tex,
};
use crate::board::{Board, Parameter, Piece, Question, Role, Square};
use crate::problem::{
    Distinct, Field, Framing, InputSpec, Legend, Notation, Placement, Problem, Segment, Span,
    SquarePart, StatedPath, Template, Word,
};
use crate::testset::Limits;
use crate::units::counted;

/// A longer sample is not shown in a statement.
const MAX_SAMPLE_BYTES: u64 = 4096;

enum Statement<'a> {
    Markdown(String),
    /// With the key that names it.
    Tex(String, &'a StatedPath),
}

pub(super) fn in_tex(package: &Package, layout: &mut Layout<'_>) -> Result<String, PackageError> {
    // Kattis adds the sample itself.
    let body = match read(package, layout, false)? {
        Statement::Tex(text, _) if text.contains("\\problemname") => return Ok(text),
        Statement::Tex(text, _) => text,
        Statement::Markdown(text) => tex::of_markdown(&text),
    };
    // Kattis takes the title from the comment, where it needs no escapes.
    let (title, escaped) = (&package.title, tex::escape(&package.title));
    Ok(format!("%% plainproblemname: {title}\n\\problemname{{{escaped}}}\n\n{body}"))
}

pub(super) fn in_markdown(
    package: &Package,
    layout: &mut Layout<'_>,
) -> Result<String, PackageError> {
    match read(package, layout, true)? {
        Statement::Markdown(text) => Ok(text),
        Statement::Tex(_, key) => {
            let help = "write it in Markdown, as a .md file, which suits every host";
            Err(key.wrong("this host takes no statement in TeX", help).into())
        }
    }
}

/// For a host on whose site the statement is entered. Returns the name of its file.
pub(super) fn add_for_pasting(
    package: &Package,
    layout: &mut Layout<'_>,
) -> Result<&'static str, PackageError> {
    let (name, text) = match read(package, layout, true)? {
        Statement::Markdown(text) => ("statement.md", text),
        Statement::Tex(text, _) => ("statement.tex", text),
    };
    layout.write(name, text)?;
    Ok(name)
}

fn read<'a>(
    package: &'a Package,
    layout: &mut Layout<'_>,
    shows_sample: bool,
) -> Result<Statement<'a>, PackageError> {
    let Some(key) = &package.problem().files.statement else {
        if package.problem().has_reference() {
            layout.note("the statement cannot say what the reference computes: add `statement`");
        }
        let mut blocks = short_statement(package);
        if shows_sample {
            blocks.extend(sample(package)?);
        }
        return Ok(Statement::Markdown(blocks.join("\n\n") + "\n"));
    };
    let help = "name a Markdown file (.md or .txt) or a TeX file (.tex), in UTF-8";
    let text = fs::read_to_string(&key.path)
        .map_err(|error| key.wrong(format!("cannot read the statement: {error}"), help))?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    if text.trim().is_empty() {
        let help = "write it, or remove this key to get a short statement";
        return Err(key.wrong("the statement is empty", help).into());
    }
    let ending = key.path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let (has_picture, statement) = match &*ending {
        "md" | "markdown" | "txt" => (tex::has_picture(&text), Statement::Markdown(text)),
        "tex" => (text.contains("\\includegraphics"), Statement::Tex(text, key)),
        _ => return Err(key.wrong("this is not a kind of statement", help).into()),
    };
    if has_picture {
        layout.note("the statement's pictures are not in the package: add them yourself");
    }
    Ok(statement)
}

/// The paragraphs and headings of a statement, in Markdown.
fn short_statement(package: &Package) -> Vec<String> {
    let (problem, has_group_limits) = (package.problem(), package.host.has_group_limits());
    let mut blocks = vec![format!("# {}", escape(&package.title))];
    if !problem.has_reference() {
        blocks.push(moves(problem));
    }
    blocks.push(board(problem));
    if let Some(map) = &problem.map {
        blocks.push(
            "These are its rows, from the least y. `.` is free, and `#` is blocked.".to_owned(),
        );
        blocks.push(code_block(&map_rows(map).join("\n")));
    }
    blocks.push("## Input".to_owned());
    blocks.extend(input(&problem.input));
    blocks.push("## Output".to_owned());
    blocks.extend(output(problem));
    let mut whole = rules(&package.limits);
    if problem.limits.cases.is_none() {
        let most = package.tests.iter().map(|test| test.cases).max().unwrap_or(0);
        whole.insert(0, format!("No test has more than {}.", counted(most, "case")));
    }
    if !whole.is_empty() {
        blocks.extend(["## Limits".to_owned(), bullets(&whole)]);
    }
    if package.has_groups() {
        let mut items = Vec::new();
        for subtask in &package.subtasks {
            let mut own = rules(&subtask.limits);
            own.retain(|rule| !whole.contains(rule));
            if has_group_limits && subtask.time() < package.time() {
                own.push(format!("The time limit is {:?}.", subtask.time()));
            }
            if has_group_limits && subtask.mebibytes() < package.mebibytes() {
                own.push(format!("The memory limit is {} MiB.", subtask.mebibytes()));
            }
            let own = if own.is_empty() { "No further limits.".to_owned() } else { own.join(" ") };
            let name = escape(subtask.name().unwrap_or_default());
            let points = (subtask.points * 100.0).round() / 100.0;
            items.push(format!("**{name}** ({points} points): {own}"));
        }
        blocks.extend(["## Subtasks".to_owned(), bullets(&items)]);
    }
    blocks
}

fn sample(package: &Package) -> Result<Vec<String>, PackageError> {
    let Some(test) = package.sample().map(|index| &package.tests[index]) else {
        return Ok(Vec::new());
    };
    let mut blocks = Vec::new();
    for (heading, file) in [("## Sample input", &test.input), ("## Sample output", &test.answer)] {
        if file.metadata()?.len() > MAX_SAMPLE_BYTES {
            return Ok(Vec::new());
        }
        blocks.extend([heading.to_owned(), code_block(&String::from_utf8_lossy(&fs::read(file)?))]);
    }
    Ok(blocks)
}

fn moves(problem: &Problem) -> String {
    let Problem { input, mover, .. } = problem;
    let piece = if input.has(Field::Parameter(Parameter::LeapA)) {
        "goes `leap_a` squares along one axis and `leap_b` along the other".to_owned()
    } else if input.has(Field::Parameter(Parameter::LeapSquared)) {
        "changes x and y by any dx and dy for which $dx^2 + dy^2$ is `leap_squared`".to_owned()
    } else {
        move_of(&mover.piece)
    };
    let mut text = format!("A piece moves on a board. Each move {piece}.");
    if let Some(limited) = &mover.limited {
        let other = move_of(limited);
        text += &format!(" At most `budget` times, it may make a move that {other}.");
    }
    if problem.has_blocks() {
        text += " It never stands on a blocked square.";
        let may_be_blocked =
            |role| !input.marks(role) && !input.is_fixed(role) && !is_unnamed(input, role);
        if !problem.limits.free_ends && Role::ENDS.into_iter().any(may_be_blocked) {
            text += " A blocked start or target has no path, not even to itself.";
        }
    }
    text
}

/// True if a case has no particular square of this role, as a table has no target.
fn is_unnamed(input: &InputSpec, role: Role) -> bool {
    matches!(input.placement(role), Placement::All | Placement::Absent)
}

fn move_of(piece: &Piece) -> String {
    if !piece.is_leaper() {
        let moves = Vec::from_iter(piece.moves().map(|leap| format!("({}, {})", leap.dx, leap.dy)));
        return format!("changes (x, y) by one of {}", moves.join(", "));
    }
    let leg = ", if the next square in the longer direction is not blocked";
    let (long, short, leg) = (piece.long, piece.short, if piece.is_lame { leg } else { "" });
    format!("changes one coordinate by {long} and the other by {short}{leg}")
}

fn board(problem: &Problem) -> String {
    let input = &problem.input;
    let extra = if input.extra_side == 0 { "" } else { " + 1" };
    let mut text = match input.fixed_board() {
        Some(Board::PLANE) => "The board has no edges.".to_owned(),
        Some(board) => match board.sides() {
            Some((width, height)) => format!("The board has {width} columns and {height} rows."),
            None => "The board has one corner, and no far edges.".to_owned(),
        },
        None if input.has(Field::BothSides) => {
            format!("The board has `side`{extra} columns, and as many rows.")
        }
        None => format!("The board has `width`{extra} columns and `height`{extra} rows."),
    };
    if input.fixed_board() != Some(Board::PLANE) {
        text += &format!(" The column x and the row y are counted from {}.", input.base);
    }
    for role in Role::ENDS {
        let square = match input.placement(role) {
            Placement::Fixed(Square { x, y }) => {
                format!("x = {}, y = {}", x + input.base, y + input.base)
            }
            Placement::Last => "the greatest x and y".to_owned(),
            _ => continue,
        };
        let freedom = if problem.has_blocks() { ", and is never blocked" } else { "" };
        text += &format!(" The {} is at {square}{freedom}.", role.name());
    }
    text
}

fn input(input: &InputSpec) -> Vec<String> {
    let opening = match (input.framing, &input.closing) {
        (Framing::Count, _) => "The first line has the number of cases. Each case is:".to_owned(),
        (Framing::One, _) => "The input is one case:".to_owned(),
        (Framing::Until, Some(closing)) => {
            format!("The cases end with the line {}. Each case is:", code(&closing.to_string()))
        }
        _ => "The cases go on to the end of the file. Each case is:".to_owned(),
    };
    let (mut lines, mut meanings) = (String::new(), Vec::new());
    for &(word, end) in &input.words {
        let (name, meaning) = describe(input, word);
        lines += name;
        lines.push(end.into());
        meanings.extend(meaning.map(|meaning| format!("`{name}` is {meaning}.")));
    }
    let mut blocks = vec![opening, code_block(&lines)];
    if !meanings.is_empty() {
        blocks.push(bullets(&meanings));
    }
    blocks
}

/// The name of a word of `input`, and its meaning unless the statement gives that elsewhere.
fn describe(input: &InputSpec, word: Word) -> (&str, Option<String>) {
    let meaning = match word {
        Word::Number(Field::Square(role, notation)) => Some(match notation {
            Notation::Coordinate(axis) => {
                format!("the {} of the {}", ["x", "y"][axis], role.name())
            }
            Notation::Name => format!("the {}, as in `a1`: the letter gives x", role.name()),
            Notation::Index => {
                format!(
                    "the {}, with the squares numbered row by row from {}",
                    role.name(),
                    input.base
                )
            }
        }),
        Word::Number(_) => None,
        Word::SquareList(role) => {
            let (count, name) = (input.name_of(Field::Count(role)), role.name());
            let order = if input.lists_y_first { "y and the x" } else { "x and the y" };
            Some(format!("`{count}` lines, each with the {order} of a {name}"))
        }
        Word::Grid => input.legend.as_ref().map(grid),
    };
    (word.field().map_or_else(|| word.name(), |field| input.name_of(field)), meaning)
}

fn grid(legend: &Legend) -> String {
    let mark = |role: Role| {
        if legend.may_repeat[role as usize] {
            format!("a {}", role.name())
        } else {
            format!("the {}, which appears exactly once", role.name())
        }
    };
    let gaps = if legend.is_spaced { "a space" } else { "nothing" };
    let mut text =
        format!("a line for each row, from the least y, with {gaps} between its squares");
    for (characters, meaning) in [
        (&legend.free[..], "free".to_owned()),
        (&legend.blocked[..], "blocked".to_owned()),
        (legend.start.as_slice(), mark(Role::Start)),
        (legend.target.as_slice(), mark(Role::Target)),
    ] {
        let each = characters.iter().map(|&byte| code(&char::from(byte).to_string()));
        if !characters.is_empty() {
            text += &format!(". {} is {meaning}", Vec::from_iter(each).join(" or "));
        }
    }
    text
}

fn output(problem: &Problem) -> Vec<String> {
    let Problem { input, output, .. } = problem;
    if problem.has_reference() {
        return vec!["Print the answer to each case.".to_owned()];
    }
    let start = if input.start == Placement::List { "the nearest start" } else { "the start" };
    let no_path = code(output.unreachable_text());
    if problem.is_table() {
        return vec![format!(
            "For each case, print a line for each row, from the least y. It has the fewest moves \
             from {start} to each square, or {no_path} where there is no path, with spaces between them."
        )];
    }
    let is_list = problem.question == Question::Each && input.target == Placement::List;
    let each_target = format!("to each target, in their order, {}", apart(&output.separator));
    let ending = match (problem.question, input.target) {
        _ if is_list => &each_target,
        (Question::Each | Question::Route, _) => "to the target",
        (Question::Nearest, _) => "to the nearest target",
        (Question::Sum, _) => "to each target, added up",
        (Question::Farthest, Placement::All) => "to the farthest square that can be reached",
        (Question::Farthest, _) => "to the farthest target",
    };
    let mut meanings = vec![format!("MOVES is the fewest moves from {start} {ending}.")];
    if output.line.has(&Segment::Length) {
        meanings.push("LENGTH is one more than MOVES.".to_owned());
    }
    if output.line.has(&Segment::CaseNumber) {
        meanings.push("CASE is the number of the case, from 1.".to_owned());
    }
    for segment in &output.line.segments {
        if let &Segment::Field(field) = segment {
            meanings.push(format!("`{}` is the same as in the input.", input.name_of(field)));
        }
    }
    let mut lines = spelt(input, &output.line);
    if problem.question == Question::Route && !output.line.spells_route() {
        lines += "SQUARES\n";
    }
    meanings.extend(route(problem));
    if !problem.limits.always_a_path {
        meanings.push(match &output.unreachable_line {
            _ if is_list => {
                format!("For a target with no path, print {no_path} in place of its number.")
            }
            Some(line) => {
                format!("If there is no path, print {}.", code(spelt(input, line).trim()))
            }
            None => without_path(problem),
        });
    }
    vec!["For each case, print:".to_owned(), code_block(&lines), bullets(&meanings)]
}

/// Says what each part of the answer is where there is no path.
fn without_path(problem: &Problem) -> String {
    let (line, no_path) = (&problem.output.line, code(problem.output.unreachable_text()));
    let has_squares_below = problem.question == Question::Route && !line.spells_route();
    let route = if line.has_distance() { "empty" } else { &no_path };
    let mut parts = Vec::new();
    for (name, is_printed, text) in [
        ("MOVES", line.has(&Segment::Moves), no_path.as_str()),
        ("LENGTH", line.has(&Segment::Length), &no_path),
        ("SQUARES", line.has(&Segment::Squares), route),
        ("SQUARES", has_squares_below, "empty"),
        ("NAMES", line.has(&Segment::Names), route),
    ] {
        if is_printed {
            parts.push(format!("{name} is {text}"));
        }
    }
    format!("If there is no path, {}.", parts.join(" and "))
}

/// Says what stands between the items of a list.
fn apart(separator: &str) -> String {
    match separator {
        "\n" => "one on each line".to_owned(),
        "" => "with nothing between them".to_owned(),
        " " => "with spaces between them".to_owned(),
        separator => format!("with {} between them", code(separator)),
    }
}

/// What SQUARES and NAMES stand for, where the answer has them.
fn route(problem: &Problem) -> Vec<String> {
    let Problem { output, question, mover, .. } = problem;
    let apart = apart(if output.line.spells_route() { &output.separator } else { "\n" });
    let square = String::from_iter(output.square.0.iter().map(|part| match part {
        SquarePart::Text(text) => text,
        SquarePart::Value(Notation::Coordinate(axis)) => ["x", "y"][*axis],
        SquarePart::Value(Notation::Name) => "a1",
        SquarePart::Value(Notation::Index) => "NUMBER",
    }));
    let which = match question {
        Question::Route if mover.order.is_some() => "of the first shortest route, with its ends",
        Question::Route => "of any shortest route, with its ends",
        _ if problem.input.has_names() => "that are so far, row by row from the greatest y",
        _ => "that are so far, row by row from the least y",
    };
    let mut meanings = Vec::new();
    if output.line.has(&Segment::Squares)
        || *question == Question::Route && !output.line.spells_route()
    {
        meanings
            .push(format!("SQUARES are the squares {which}, each as {}, {apart}.", code(&square)));
    }
    if !meanings.is_empty() && output.square.0.contains(&SquarePart::Value(Notation::Index)) {
        let base = problem.input.base;
        meanings.push(format!("NUMBER counts the squares row by row, from {base}."));
    }
    if output.line.has(&Segment::Names) {
        meanings.push(format!("NAMES are the moves of the first shortest route, {apart}."));
    }
    if let Some(order) = mover.order() {
        let named = order.iter().zip(&output.move_names);
        let named = named.map(|(leap, name)| format!("{} ({}, {})", code(name), leap.dx, leap.dy));
        let named = Vec::from_iter(named).join(", ");
        meanings.push(format!("Routes are compared move by move, in this order: {named}."));
    }
    meanings
}

fn spelt(input: &InputSpec, line: &Template) -> String {
    String::from_iter(line.segments.iter().map(|segment| match segment {
        Segment::Text(text) => text,
        Segment::Moves => "MOVES",
        Segment::Length => "LENGTH",
        Segment::Squares => "SQUARES",
        Segment::Names => "NAMES",
        Segment::CaseNumber => "CASE",
        &Segment::Field(field) => input.name_of(field),
    }))
}

/// A sentence for each limit.
fn rules(limits: &Limits) -> Vec<String> {
    let Problem { input, limits: stated, .. } = &limits.problem;
    let mut spans = Vec::new();
    if input.framing != Framing::One {
        spans.push(("The number of cases".to_owned(), stated.cases));
    }
    for field in limited_fields(input) {
        let subject = match field {
            Field::Count(role) => format!("The number of {}s", role.name()),
            _ => format!("`{}`", input.name_of(field)),
        };
        spans.push((subject, span_of(limits, field)));
    }
    spans.push(("Each coordinate".to_owned(), coordinates(limits)));

    let mut rules = Vec::new();
    for (subject, span) in spans {
        match span {
            Some(Span { min, max }) if min == max => rules.push(format!("{subject} is {min}.")),
            Some(Span { min, max }) => rules.push(format!("{subject} is from {min} to {max}.")),
            None => {}
        }
    }
    if let Some(area) = stated.total_area {
        rules.push(format!("The boards of one file have at most {area} squares in all."));
    }
    if let Some(most) = stated.manhattan {
        rules.push(format!(
            "The Manhattan distance from the start to the target is at most {most}."
        ));
    }
    for (is_stated, rule) in [
        (stated.leaps_differ, "`leap_a` and `leap_b` differ."),
        (stated.distinct == Distinct::WithinLists, "No list has a square twice."),
        (stated.distinct == Distinct::All, "All the squares that a case gives differ."),
        (stated.free_ends, "No start or target is blocked."),
        (stated.always_a_path, "There is always a path."),
    ] {
        if is_stated {
            rules.push(rule.to_owned());
        }
    }
    rules
}

fn bullets(items: &[String]) -> String {
    Vec::from_iter(items.iter().map(|item| format!("- {item}"))).join("\n")
}

/// Markdown that shows this text as it is.
fn escape(text: &str) -> String {
    let mut markdown = String::new();
    for character in text.chars() {
        if "\\`*_[]<>#$&|~!{}".contains(character) {
            markdown.push('\\');
        }
        markdown.push(character);
    }
    markdown
}

/// The fence is longer than any run of backticks in the text.
fn fence(text: &str, least: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max();
    "`".repeat(least.max(longest.unwrap_or(0) + 1))
}

fn code(text: &str) -> String {
    let (fence, gap) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{gap}{text}{gap}{fence}")
}

fn code_block(text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}\n{}\n{fence}", text.trim_end_matches('\n'))
}
