//! The class names in a Java source.

#[derive(Debug, PartialEq, Eq)]
pub(super) struct JavaNames {
    /// The name that the file must have.
    pub(super) file: String,
    /// The class to start, with its package.
    pub(super) main: String,
}

impl JavaNames {
    pub(super) fn of(text: &str) -> Self {
        let code = java_outline(text);
        let words: Vec<&str> = code
            .split(|c: char| c.is_whitespace() || ";<(".contains(c))
            .filter(|word| !word.is_empty())
            .collect();
        let (mut depth, mut package, mut is_public) = (0, String::new(), false);
        let (mut class, mut public, mut main) = ("Main", None, None);
        for pair in words.windows(2) {
            match (pair[0], depth) {
                ("{", _) => (depth, is_public) = (depth + 1, false),
                ("}", _) => depth -= 1,
                ("package", 0) => package = format!("{}.", pair[1]),
                ("public", 0) => is_public = true,
                ("class" | "enum" | "record" | "interface", 0) => {
                    class = pair[1];
                    public = public.or(is_public.then_some(class));
                }
                ("void", 1) if pair[1] == "main" && (main.is_none() || public == Some(class)) => {
                    main = Some(class)
                }
                _ => {}
            }
        }
        let main = main.unwrap_or(class);
        Self { file: public.unwrap_or(main).to_owned(), main: package + main }
    }
}

/// Java text without its comments and literals, and with spaces around braces.
fn java_outline(mut text: &str) -> String {
    let mut outline = String::new();
    while let Some(first) = text.chars().next() {
        let after = |end: &str| text[2..].split_once(end).map_or("", |(_, rest)| rest);
        let mut rest = text[first.len_utf8()..].chars();
        match first {
            '/' if text.starts_with("//") => rest = after("\n").chars(),
            '/' if text.starts_with("/*") => rest = after("*/").chars(),
            '"' | '\'' => {
                while let Some(inside) = rest.next().filter(|&inside| inside != first) {
                    (inside == '\\').then(|| rest.next());
                }
            }
            '{' | '}' => outline.extend([' ', first]),
            _ => outline.push(first),
        }
        outline.extend("/\"'{}".contains(first).then_some(' '));
        text = rest.as_str();
    }
    outline
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_java_class_is_found_behind_comments_literals_and_helpers() {
        let text = r#"package a.b; // public class No {
            class ReadOptions { String s = "}\" class Not {"; char c = '{'; }
            /* class Never { void main( */
            public final class Knight<T>{ static class Inner {} public static void main(String[] a){} }"#;
        assert_eq!(
            JavaNames::of(text),
            JavaNames { file: "Knight".into(), main: "a.b.Knight".into() }
        );
        assert_eq!(
            JavaNames::of("class A {} class B { static void main() {} } class C {}").main,
            "B"
        );
    }
}
