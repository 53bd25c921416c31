//! The keys that say how cases are written: `input`, `cases`, `base`, `board`, `start` and `target`.

use super::{
    Keys,
    error::{Key, Wrong},
    words::Words,
};
use crate::board::{Board, Grid, Question, Square};
use crate::problem::{BoardSpec, Closing, Field, Framing, InputSpec, Legend, Word, parse_name};
use crate::units;

/// The largest board whose squares all have names.
pub(super) const NAMED_SIDES: [i64; 2] = [26, 99];

pub(super) fn parse(keys: &Keys) -> Result<(InputSpec, Question), Wrong> {
    let input = Key::of("input", &keys.input).ok_or_else(|| Wrong {
        at: 0,
        key: Some("input"),
        cause: "this key is missing".to_owned(),
        help:
            "list the values of one case above any [table], as in input = \"side / sx sy / tx ty\""
                .to_owned(),
    })?;
    let words = Words::parse(input)?;
    let board = board(keys, input, &words.fields)?;
    let question = question(keys, &words, board)?;
    let legend = legend(keys, input, &words, board)?;
    let Words { words, fields, lines } = words;
    let base = match Key::of("base", &keys.base) {
        Some(key) if !(0..=1).contains(key.value) => {
            return Err(key.wrong("the first row cannot have this number", "write 0 or 1"));
        }
        // Without edges, it does not matter where counting starts.
        Some(key) if board != BoardSpec::Fixed(Board::PLANE) => *key.value,
        _ => 0,
    };
    let start = End {
        name: "start",
        words: "sx sy",
        fields: [Field::StartX, Field::StartY, Field::StartName],
        key: Key::of("start", &keys.start),
        has_grid: legend.is_some(),
        is_in_grid: legend.as_ref().is_some_and(|legend| legend.start.is_some()),
    };
    let target = End {
        name: "target",
        words: "tx ty",
        fields: [Field::TargetX, Field::TargetY, Field::TargetName],
        key: Key::of("target", &keys.target),
        has_grid: legend.is_some(),
        is_in_grid: legend.as_ref().is_some_and(|legend| legend.target.is_some()),
    };
    let (framing, closing) =
        framing(keys, words.iter().take_while(|(word, _)| !word.is_block()).count())?;
    if let (Some(key), Some(legend), Some(Closing::Word(word))) =
        (Key::of("cases", &keys.cases), &legend, &closing)
        && words[0].0 == Word::Grid
        && legend.could_be_row(word.bytes())
    {
        let help = "close the file with a word that has a character which no grid has";
        return Err(key.wrong("a row of the grid could be taken for the closing line", help));
    }
    let spec = InputSpec {
        start: start.fixed_square(input, &fields, board, base)?,
        target: match question {
            Question::Moves | Question::Route => {
                target.fixed_square(input, &fields, board, base)?
            }
            Question::List | Question::Table if target.is_given(&fields) => {
                return Err(input.wrong("this question has no single target", "remove the target"));
            }
            Question::List | Question::Table => Some(Square::ORIGIN),
        },
        words,
        legend,
        fields,
        lines,
        framing,
        closing,
        board,
        base,
        extra_side: 0,
        tables: Default::default(),
    };
    Ok((spec.with_tables(), question))
}

fn question(keys: &Keys, words: &Words, board: BoardSpec) -> Result<Question, Wrong> {
    let has_targets = words.position(Word::Targets).is_some();
    let plain = if has_targets { Question::List } else { Question::Moves };
    let Some(key) = Key::of("answer", &keys.answer) else { return Ok(plain) };
    let is_endless = matches!(board, BoardSpec::Fixed(board) if board.sides().is_none());
    match key.value.as_str() {
        "moves" => Ok(plain),
        "table" | "route" if has_targets => {
            Err(key.wrong("a list of targets is answered by their moves", "write \"moves\""))
        }
        "table" if is_endless => {
            Err(key.wrong("a board without sides has no table", "give the board sides"))
        }
        "table" => Ok(Question::Table),
        "route" => Ok(Question::Route),
        _ => Err(key.wrong("this is not a kind of answer", "write moves, table or route")),
    }
}

fn legend(
    keys: &Keys,
    input: Key<'_, String>,
    words: &Words,
    board: BoardSpec,
) -> Result<Option<Legend>, Wrong> {
    match (words.position(Word::Grid), &keys.grid) {
        (None, None) => Ok(None),
        (None, Some(_)) => Err(input
            .wrong("the table [grid] describes no word here", "add `grid`, or remove the table")),
        (Some(_), _)
            if !matches!(board, BoardSpec::InCase)
                && !matches!(board, BoardSpec::Fixed(board) if Grid::can_cover(board)) =>
        {
            Err(input.wrong(
                "a grid cannot cover this board",
                "give the sides in `input`, or a board such as 8x8",
            ))
        }
        (Some(_), table) => table.as_ref().unwrap_or(&Default::default()).parse().map(Some),
    }
}

fn board(keys: &Keys, input: Key<'_, String>, fields: &[Field]) -> Result<BoardSpec, Wrong> {
    let sides = [Field::Side, Field::Width, Field::Height].map(|field| fields.contains(&field));
    let key = match (sides, Key::of("board", &keys.board)) {
        ([true, false, false] | [false, true, true], None) => return Ok(BoardSpec::InCase),
        ([false, false, false], Some(key)) => key,
        ([false, false, false], None) => {
            let help = "add `side`, or `width` and `height`; or a key such as board = \"8x8\"";
            return Err(input.wrong("there is no board", help));
        }
        (_, Some(key)) => {
            return Err(key.wrong("`input` gives the board already", "remove one or the other"));
        }
        (_, None) => {
            let help = "use `side` alone, or both `width` and `height`";
            return Err(input.wrong("these sides make no board", help));
        }
    };
    let spec = match key.value.as_str() {
        "plane" => BoardSpec::Fixed(Board::PLANE),
        "quadrant" => BoardSpec::Fixed(Board::QUADRANT),
        // Until the map is known, no square is off it.
        "map" => BoardSpec::Map(Board::sized(Board::MAX_SIDE, Board::MAX_SIDE)),
        text => BoardSpec::Fixed(units::board(text).ok_or_else(|| {
            key.wrong("this is not a board", "write WIDTHxHEIGHT as in 8x8, plane, quadrant or map")
        })?),
    };
    let [max_width, max_height] = NAMED_SIDES;
    let is_named = matches!(spec, BoardSpec::Fixed(board)
        if board.sides().is_some_and(|(width, height)| width <= max_width && height <= max_height));
    if !is_named && fields.iter().any(|field| field.is_name()) {
        let help = "names run from a1 to z99; use `sx sy` and `tx ty` on a larger board";
        return Err(key.wrong("not every square of this board has a name", help));
    }
    Ok(spec)
}

/// The start or the target, and the ways to give it.
struct End<'a> {
    name: &'static str,
    words: &'static str,
    /// Its x, its y and its name.
    fields: [Field; 3],
    key: Option<Key<'a, String>>,
    has_grid: bool,
    is_in_grid: bool,
}

impl End<'_> {
    fn is_given(&self, fields: &[Field]) -> bool {
        self.is_in_grid
            || self.key.is_some()
            || self.fields.iter().any(|field| fields.contains(field))
    }

    /// `None` if each case gives its own.
    fn fixed_square(
        &self,
        input: Key<'_, String>,
        fields: &[Field],
        board: BoardSpec,
        base: i64,
    ) -> Result<Option<Square>, Wrong> {
        let Self { name, words, .. } = self;
        if self.is_in_grid && (Self { is_in_grid: false, ..*self }).is_given(fields) {
            return Err(input
                .wrong(format!("the grid marks the {name} already"), "remove one or the other"));
        } else if self.is_in_grid {
            return Ok(None);
        }
        let key = match (self.fields.map(|field| fields.contains(&field)), self.key) {
            ([true, true, false] | [false, false, true], None) => return Ok(None),
            ([false, false, false], Some(key)) => key,
            ([false, false, false], None) => {
                let mut help = format!(
                    "add `{words}` or `{name}`, or a key such as {name} = \"{base},{base}\""
                );
                if self.has_grid {
                    help += &format!(", or its mark under [grid], as in {name} = \"K\"");
                }
                return Err(input.wrong(format!("there is no {name}"), help));
            }
            (_, Some(key)) => {
                let cause = format!("`input` gives the {name} already");
                return Err(key.wrong(cause, "remove one or the other"));
            }
            (_, None) => {
                let help = format!("use both of `{words}`, or `{name}` alone");
                return Err(input.wrong(format!("these words make no {name}"), help));
            }
        };
        let numbers = key.value.split_once(',').and_then(|(x, y)| {
            Some(Square::new(units::signed(x)? - base, units::signed(y)? - base))
        });
        let square = numbers.or(parse_name(key.value.as_bytes())).ok_or_else(|| {
            key.wrong("this is not a square", format!("write \"x,y\", as in \"{base},{base}\""))
        })?;
        let board = match board {
            BoardSpec::InCase => Board::sized(Board::MAX_SIDE, Board::MAX_SIDE),
            BoardSpec::Fixed(board) | BoardSpec::Map(board) => board,
        };
        if !board.contains(square) {
            let help = format!("name a square of the board, counting from `base`, which is {base}");
            return Err(key.wrong("this square is off the board", help));
        }
        Ok(Some(square))
    }
}

fn framing(keys: &Keys, arity: usize) -> Result<(Framing, Option<Closing>), Wrong> {
    let Some(key) = Key::of("cases", &keys.cases) else { return Ok((Framing::Count, None)) };
    let closing = match Vec::from_iter(key.value.split_whitespace())[..] {
        ["count"] => return Ok((Framing::Count, None)),
        ["eof"] => return Ok((Framing::Eof, None)),
        ["one"] => return Ok((Framing::One, None)),
        ["until", word]
            if word.len() <= 100
                && word
                    .bytes()
                    .all(|byte| byte.is_ascii_alphabetic() || b"*$.".contains(&byte)) =>
        {
            Closing::Word(word.to_owned())
        }
        ["until", ref words @ ..] if !words.is_empty() => {
            let numbers: Option<Vec<_>> = words.iter().map(|word| units::signed(word)).collect();
            Closing::Numbers(numbers.filter(|numbers| numbers.len() <= arity).ok_or_else(|| {
                let mut help = "write one word, as in \"until END\"".to_owned();
                if arity > 0 {
                    help += &format!(", or up to {arity} numbers");
                }
                key.wrong("this cannot be a closing line", help)
            })?)
        }
        _ => {
            let help =
                "write count, eof, one or until TEXT; a limit on their number goes in [limits]";
            return Err(key.wrong("this does not say where the cases end", help));
        }
    };
    Ok((Framing::Until, Some(closing)))
}
