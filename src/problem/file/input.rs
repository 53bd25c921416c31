//! The keys that say how cases are written: `input`, `cases`, `base`, `board`, `start`, `target`
//! and the table `[grid]`.

use toml::Value;

use super::{
    GridKeys, Keys,
    error::{Key, ProblemError, Result},
    limits,
};
use crate::board::{Board, Map, Parameter, Question, Role, Square};
use crate::problem::{
    BoardSpec, Closing, Field, Framing, InputSpec, Legend, NAMED_SIDES, Notation, Placement, WORDS,
    Word, parse_name,
};
use crate::units;

pub(super) fn parse(keys: &Keys) -> Result<(InputSpec, Question)> {
    let Some(input) = Key::of("input", &keys.input) else {
        let help =
            "list the values of one case above any [table], as in input = \"side / sx sy / tx ty\"";
        return Err(ProblemError::new(0, "input", "this key is missing", help));
    };
    let mut own_names = Vec::new();
    let words = parse_words(keys, input, &mut own_names)?;
    let fields = Vec::from_iter(words.iter().filter_map(|(word, _)| word.field()));
    let board = board(keys, input, &fields)?;
    let leading_values = words.iter().map_while(|(word, _)| word.field()).count();
    let (framing, closing) = framing(keys, leading_values)?;
    let has_grid = words.iter().any(|&(word, _)| word == Word::Grid);
    let mut spec = InputSpec {
        legend: legend(keys, input, has_grid, board)?,
        words,
        own_names,
        framing,
        closing,
        board,
        start: Placement::All,
        target: Placement::All,
        lists_y_first: lists_y_first(keys, &fields)?,
        base: base(keys, board)?,
        extra_side: 0,
        most_listed: u64::MAX,
    };
    if let (Some(key), Some(legend), Some(Closing::Word(word))) =
        (Key::of("cases", &keys.cases), &spec.legend, &spec.closing)
        && leading_values == 0
        && legend.could_be_row(word.bytes())
    {
        let help = "close the file with a word that has a character which no grid has";
        return Err(key.wrong("a row of the grid could be taken for the closing line", help));
    }
    if let Some(legend) = &mut spec.legend {
        let is_limited = |role| {
            Field::Count(role).limit().is_some_and(|limit| keys.limits.contains_key(limit.key))
        };
        legend.may_repeat = Role::ENDS.map(is_limited);
    }
    let mut rows = spec.words.iter().filter_map(|(word, _)| word.row());
    if let Some(row) = rows.find(|row| row.needs_sides && spec.is_endless()) {
        return Err(
            input.wrong(format!("`{}` needs a board with sides", row.name), "give the board sides")
        );
    }
    let start = placement(Role::Start, Key::of("start", &keys.start), input, &spec)?;
    spec.start = start.ok_or_else(|| missing(Role::Start, input, &spec))?;
    let target = placement(Role::Target, Key::of("target", &keys.target), input, &spec)?;
    let question;
    (question, spec.target) = question_and_target(keys, input, &spec, target)?;
    Ok((spec, question))
}

fn question_and_target(
    keys: &Keys,
    input: Key<'_, String>,
    spec: &InputSpec,
    target: Option<Placement>,
) -> Result<(Question, Placement)> {
    let given = || target.ok_or_else(|| missing(Role::Target, input, spec));
    let Some(key) = Key::of("answer", &keys.answer) else {
        let is_absent = target.is_none() && keys.has_reference();
        return Ok((Question::Each, if is_absent { Placement::Absent } else { given()? }));
    };
    match key.value.as_str() {
        "moves" => Ok((Question::Each, given()?)),
        "table" | "route" if target == Some(Placement::List) => Err(key.wrong(
            "a list of targets cannot be answered by a table or a route",
            "write \"moves\"",
        )),
        "table" | "farthest" if spec.is_endless() && target.is_none() => {
            Err(key.wrong("a board without sides has no table", "give the board sides"))
        }
        "table" if target.is_some() => {
            Err(input.wrong("this question has no single target", "remove the target"))
        }
        "table" => Ok((Question::Each, Placement::All)),
        "nearest" => Ok((Question::Nearest, given()?)),
        "sum" => Ok((Question::Sum, given()?)),
        "farthest" => Ok((Question::Farthest, target.unwrap_or(Placement::All))),
        "route" => Ok((Question::Route, given()?)),
        _ => Err(key.wrong(
            "this is not a kind of answer",
            "write moves, table, route, nearest, sum or farthest",
        )),
    }
}

fn base(keys: &Keys, board: BoardSpec) -> Result<i64> {
    let Some(key) = Key::of("base", &keys.base) else { return Ok(0) };
    match *key.value {
        // Without edges, it does not matter where counting starts.
        Value::Integer(0..=1) if board == BoardSpec::Fixed(Board::PLANE) => Ok(0),
        Value::Integer(base @ 0..=1) => Ok(base),
        _ => {
            Err(key.wrong("the first row cannot have this number", "write 0 or 1, without quotes"))
        }
    }
}

fn lists_y_first(keys: &Keys, fields: &[Field]) -> Result<bool> {
    let Some(key) = Key::of("list_order", &keys.list_order) else { return Ok(false) };
    match Vec::from_iter(key.value.split_whitespace())[..] {
        _ if !fields.iter().any(|field| matches!(field, Field::Count(_))) => {
            Err(key.wrong("`input` has no list", "remove it"))
        }
        ["x", "y"] => Ok(false),
        ["y", "x"] => Ok(true),
        _ => Err(key.wrong("this is not an order", "write \"x y\" or \"y x\"")),
    }
}

fn legend(
    keys: &Keys,
    input: Key<'_, String>,
    has_grid: bool,
    board: BoardSpec,
) -> Result<Option<Legend>> {
    let can_cover = match board {
        BoardSpec::InCase => true,
        BoardSpec::Fixed(board) => Map::can_cover(board),
        BoardSpec::Map(_) => false,
    };
    match &keys.grid {
        None if !has_grid => Ok(None),
        Some(_) if !has_grid => Err(input.wrong(
            "there is a table [grid], but `input` has no `grid`",
            "add `grid`, or remove the table",
        )),
        _ if !can_cover => Err(input.wrong(
            "a grid cannot cover this board",
            "give the sides in `input`, or a board such as 8x8",
        )),
        table => {
            table.as_ref().unwrap_or(&Default::default()).parse(keys.has_reference()).map(Some)
        }
    }
}

fn board(keys: &Keys, input: Key<'_, String>, fields: &[Field]) -> Result<BoardSpec> {
    let sides =
        [Field::BothSides, Field::Side(0), Field::Side(1)].map(|field| fields.contains(&field));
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
            return Err(input.wrong("these sides do not describe a board", help));
        }
    };
    let spec = match key.value.as_str() {
        "plane" => BoardSpec::Fixed(Board::PLANE),
        "quadrant" => BoardSpec::Fixed(Board::QUADRANT),
        // Until the map is loaded, every square counts as being on the board.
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

/// Finds how the start or the target is given, if at all. It is an error to give it in two ways.
fn placement(
    role: Role,
    key: Option<Key<'_, String>>,
    input: Key<'_, String>,
    spec: &InputSpec,
) -> Result<Option<Placement>> {
    const CHOOSE: &str = "remove one or the other";
    let name = role.name();
    let [has_x, has_y] =
        [0, 1].map(|axis| spec.has(Field::Square(role, Notation::Coordinate(axis))));
    let is_listed = spec.has(Field::Count(role));
    let is_marked = spec.marks(role);
    let may_repeat =
        is_marked && spec.legend.as_ref().is_some_and(|legend| legend.may_repeat[role as usize]);
    let whole = spec.notations().filter(|&(given, notation)| given == role && notation.is_whole());
    let ways = usize::from(has_x || has_y) + usize::from(is_listed) + whole.count();
    match key {
        _ if is_marked && (ways > 0 || key.is_some()) => {
            Err(input.wrong(format!("the grid marks the {name} already"), CHOOSE))
        }
        Some(key) if ways > 0 => {
            Err(key.wrong(format!("`input` gives the {name} already"), CHOOSE))
        }
        Some(key) => fixed_square(key, spec).map(Some),
        None if ways > 1 || has_x != has_y => {
            let help = format!("use both of `{}`, or `{name}` or a list alone", coordinates(role));
            Err(input.wrong(format!("these fields do not describe one {name}"), help))
        }
        None if is_listed || may_repeat => Ok(Some(Placement::List)),
        None => Ok((ways == 1 || is_marked).then_some(Placement::One)),
    }
}

/// Returns the names of the fields for the x and the y of a role, such as `sx sy`.
fn coordinates(role: Role) -> String {
    [0, 1]
        .map(|axis| Word::Number(Field::Square(role, Notation::Coordinate(axis))).name())
        .join(" ")
}

fn missing(role: Role, input: Key<'_, String>, spec: &InputSpec) -> ProblemError {
    let (name, words, base) = (role.name(), coordinates(role), spec.base);
    let mut help =
        format!("add `{words}` or `{name}`, or a key such as {name} = \"{base},{base}\"");
    if spec.legend.is_some() {
        help += &format!(", or its mark under [grid], as in {name} = \"K\"");
    }
    input.wrong(format!("there is no {name}"), help)
}

fn fixed_square(key: Key<'_, String>, spec: &InputSpec) -> Result<Placement> {
    let base = spec.base;
    if key.value == "last" {
        let wrong = || {
            key.wrong("a board without sides has no last square", "name a square, as in \"0,0\"")
        };
        return if spec.is_endless() { Err(wrong()) } else { Ok(Placement::Last) };
    }
    let numbers = key
        .value
        .split_once(',')
        .and_then(|(x, y)| Some(Square::new(units::signed(x)? - base, units::signed(y)? - base)));
    let square = numbers.or(parse_name(key.value.as_bytes())).ok_or_else(|| {
        key.wrong(
            "this is not a square",
            format!("write \"x,y\", as in \"{base},{base}\", or \"last\""),
        )
    })?;
    let board = spec.fixed_board().unwrap_or(Board::sized(Board::MAX_SIDE, Board::MAX_SIDE));
    if !board.contains(square) {
        let help = format!("name a square of the board, counting from `base`, which is {base}");
        return Err(key.wrong("this square is off the board", help));
    }
    Ok(Placement::Fixed(square))
}

fn framing(keys: &Keys, arity: usize) -> Result<(Framing, Option<Closing>)> {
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

const MAX_OWN_FIELDS: usize = 100;

/// Returns the fields of `input`, each with the byte that is written after it. The names of the
/// setter's own fields are added to `own_names`.
pub(super) fn parse_words(
    keys: &Keys,
    input: Key<'_, String>,
    own_names: &mut Vec<String>,
) -> Result<Vec<(Word, u8)>> {
    let mut words = Vec::new();
    for line in input.value.split('/') {
        let names = Vec::from_iter(line.split_whitespace());
        if names.is_empty() {
            return Err(input.wrong("a line has no fields", "put fields on both sides of each /"));
        }
        for (count, &name) in (1..).zip(&names) {
            let word = match Word::named(name) {
                Some(word) => word,
                None => Word::Number(own_field(keys, input, name, own_names)?),
            };
            if words.iter().any(|&(earlier, _)| earlier == word) {
                return Err(input.wrong(format!("`{name}` appears twice"), "write each field once"));
            } else if word.field().is_none() && names.len() > 1 {
                let cause = format!("`{name}` must be on a line of its own");
                return Err(input.wrong(cause, "separate it from the other fields with /"));
            }
            words.push((word, if count == names.len() { b'\n' } else { b' ' }));
        }
    }
    check_order(input, &Vec::from_iter(words.iter().map(|&(word, _)| word)))?;
    Ok(words)
}

/// A list or a grid can be read only once its size is known.
fn check_order(input: Key<'_, String>, words: &[Word]) -> Result<()> {
    let has = |parameter| words.contains(&Word::Number(Field::Parameter(parameter)));
    if has(Parameter::LeapA) != has(Parameter::LeapB) {
        return Err(input.wrong("a leaper has two distances", "use both `leap_a` and `leap_b`"));
    }
    let giving = words.iter().filter(|word| word.field().is_some_and(Field::gives_piece));
    if giving.count() > 1 + usize::from(has(Parameter::LeapA)) {
        return Err(
            input.wrong("two fields give the piece", "use `leap_a leap_b` or `leap_squared`")
        );
    }
    for (index, &word) in words.iter().enumerate() {
        let (before, after) = words.split_at(index);
        if let Word::Number(Field::Count(role)) | Word::SquareList(role) = word {
            let (count, list) = (Word::Number(Field::Count(role)), Word::SquareList(role));
            if !after.contains(&list) || word == list && !before.contains(&count) {
                let (has_count, has_list) = (words.contains(&count), words.contains(&list));
                let (count, list) = (count.name(), list.name());
                let (cause, help) = match (has_count, has_list) {
                    (_, false) => (
                        format!("`{count}` is the length of a list, and there is no such list"),
                        format!(
                            "remove `{count}`, or add the line `{list}` after it; the number of cases is not a field of `input`"
                        ),
                    ),
                    (false, _) => (
                        format!("the {list} need their number first"),
                        format!("add `{count}` before `{list}`"),
                    ),
                    _ => (
                        format!("the {list} need their number first"),
                        format!("move `{count}` before `{list}`"),
                    ),
                };
                return Err(input.wrong(cause, help));
            }
        }
        let follows_block = before.iter().any(|word| word.field().is_none());
        if word.field().is_some_and(Field::is_side) && follows_block {
            return Err(
                input.wrong("a side comes too late", "put the sides before any grid or list")
            );
        }
    }
    Ok(())
}

/// Registers a field of the setter's own. It needs a range, and a reference solution to interpret
/// it.
fn own_field(
    keys: &Keys,
    input: Key<'_, String>,
    name: &str,
    own_names: &mut Vec<String>,
) -> Result<Field> {
    let is_name = name.starts_with(char::is_alphabetic)
        && name.chars().all(|character| character.is_alphanumeric() || character == '_');
    if !is_name {
        return Err(unknown(input, name));
    } else if limits::known_keys().contains(&name) {
        let cause = format!("`{name}` is a key of [limits], and cannot be a field of `input`");
        return Err(input.wrong(cause, "remove it, or give the field another name"));
    }
    match (keys.has_reference(), keys.limits.contains_key(name)) {
        (true, true) => {}
        (false, false) => return Err(unknown(input, name)),
        (true, false) => {
            let help = match keys.limits.keys().find(|key| key.eq_ignore_ascii_case(name)) {
                Some(other) => {
                    format!("[limits] has `{other}`; use the same letter case in both places")
                }
                None => format!(
                    "if it is a field of your own, add a line such as {name} = \"1..100\" under [limits]; {}",
                    known_fields()
                ),
            };
            return Err(input.wrong(format!("the field `{name}` has no range"), help));
        }
        (false, true) => {
            return Err(input.wrong(
                format!("only a reference can interpret the field `{name}`, and there is none"),
                "add a key such as reference = \"solution.cpp\", above any [table]",
            ));
        }
    }
    if let Some(index) = own_names.iter().position(|earlier| earlier == name) {
        return Ok(Field::Own(index));
    } else if own_names.len() == MAX_OWN_FIELDS {
        let cause = format!("a case has at most {MAX_OWN_FIELDS} fields of your own");
        return Err(input.wrong(cause, "remove some"));
    }
    own_names.push(name.to_owned());
    Ok(Field::Own(own_names.len() - 1))
}

fn unknown(input: Key<'_, String>, name: &str) -> ProblemError {
    input.wrong(
        format!("unknown field `{name}`"),
        format!("{}; / is a line break; a field of your own needs a range in [limits] and a `reference`", known_fields()),
    )
}

fn known_fields() -> String {
    format!("the fields are {}", Vec::from_iter(WORDS.iter().map(|row| row.name)).join(", "))
}

impl GridKeys {
    /// If there is a reference solution, `blocked` may be empty, and it has no default when `free`
    /// is given.
    pub(super) fn parse(&self, has_reference: bool) -> Result<Legend> {
        let has_no_blocks = has_reference
            && match &self.blocked {
                Some(blocked) => blocked.get_ref().is_empty(),
                None => self.free.is_some(),
            };
        let mut used = Vec::new();
        let mut characters = |name, entry, most: usize, default: &[u8]| {
            let Some(key) = Key::of(name, entry) else {
                used.extend_from_slice(default);
                return Ok(default.to_vec());
            };
            let bytes = String::as_bytes(key.value);
            if !(1..=most).contains(&bytes.len()) || !bytes.iter().all(u8::is_ascii_graphic) {
                let help = if most == 1 {
                    "write one character, such as \"K\""
                } else {
                    "write one or more characters, such as \".\""
                };
                return Err(key.wrong("a square is one printable ASCII character", help));
            }
            if bytes.iter().any(|byte| used.contains(byte)) {
                return Err(key.wrong(
                    "a character has two meanings",
                    "give each kind of square its own; . is free and # blocked by default",
                ));
            }
            used.extend_from_slice(bytes);
            Ok(bytes.to_vec())
        };
        // The defaults are taken first, so that the error points at the key that clashes with one.
        let (free, blocked) = if has_no_blocks {
            (characters("free", &self.free, usize::MAX, b".")?, Vec::new())
        } else if self.blocked.is_none() {
            let blocked = characters("blocked", &self.blocked, usize::MAX, b"#")?;
            (characters("free", &self.free, usize::MAX, b".")?, blocked)
        } else {
            (
                characters("free", &self.free, usize::MAX, b".")?,
                characters("blocked", &self.blocked, usize::MAX, b"#")?,
            )
        };
        let mut legend = Legend {
            free,
            blocked,
            start: characters("start", &self.start, 1, b"")?.pop(),
            target: characters("target", &self.target, 1, b"")?.pop(),
            may_repeat: [false; 2],
            is_spaced: self.spaced,
            has_variants: false,
        };
        if has_reference {
            legend.keep_variants();
        }
        Ok(legend)
    }
}
