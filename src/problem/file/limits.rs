//! The tables `[limits]` and `[[groups]]`.

use toml::Value;

use super::{
    GroupKeys, LimitKeys,
    error::{Key, Result},
};
use crate::board::{Board, Map, Parameter, Role};
use crate::problem::{
    BoardSpec, Distinct, Field, Framing, Group, InputSpec, NAMED_SIDES, Placement, Span,
    StatedLimits, WORDS, words::Limit,
};
use crate::units;

/// The keys of `[limits]`, apart from those that [`WORDS`] defines.
const KEYS: [&str; 14] = [
    "side",
    "width",
    "height",
    "coordinate",
    "cases",
    "leaps_differ",
    "distinct",
    "manhattan",
    "free_ends",
    "always_a_path",
    "total_area",
    "tests",
    "time",
    "memory",
];
const BLOCKS: Field = Field::Count(Role::Block);
const NO_CASE: &str = "no case can meet this limit";

type LimitKey<'a> = Key<'a, Value>;

/// Parses a table of limits. Each key may only narrow the limit in `outer`, and a missing key keeps
/// that limit.
pub(super) fn parse(
    keys: &LimitKeys,
    input: &InputSpec,
    outer: &StatedLimits,
) -> Result<StatedLimits> {
    refuse_unknown(keys, input)?;
    let key = |name: &'static str| keys.get(name).map(|value| Key::required(name, value));
    let mut limits = StatedLimits { coordinate_base: input.base, ..outer.clone() };
    for (axis, name, limit) in [(0, "width", &mut limits.width), (1, "height", &mut limits.height)]
    {
        if let Some(given) = key(name).or(key("side")) {
            if key(name).is_some() && (key("side").is_some() || input.has(Field::BothSides)) {
                let help = "limit `side` alone, or `width` and `height` where `input` has both";
                return Err(given.wrong("one `side` stands for both sides here", help));
            }
            *limit = Some(narrowing(given, side(given, input, axis)?, *limit)?);
            limits.side_keys[axis] = Some(if key(name).is_some() { name } else { "side" });
        }
    }
    if let Some(key) = key("coordinate") {
        limits.coordinate = Some(narrowing(key, coordinate(key, input)?, outer.coordinate)?);
    }
    if input.framing == Framing::One {
        limits.cases = Some(Span::new(1, 1));
    }
    if let Some(key) = key("cases") {
        limits.cases = Some(narrowing(key, cases(key, input, outer.cases)?, outer.cases)?);
    }
    for field in WORDS.iter().filter_map(|row| row.word.field()) {
        if let Some(limit) = field.limit()
            && let Some(key) = key(limit.key)
        {
            let span = narrowing(key, of_field(key, input, field, limit)?, outer.of(field))?;
            limits.set(field, span);
        }
    }
    for (index, name) in input.own_names.iter().enumerate() {
        if let Some(value) = keys.get(name) {
            let (key, field) = (Key::required(name, value), Field::Own(index));
            limits.set(field, narrowing(key, span(key)?, outer.of(field))?);
        }
    }
    if input.legend.is_some() && !input.has_blocked_character() && !input.has(BLOCKS) {
        if let Some(key) = key("blocks")
            && limits.of(BLOCKS) != Some(Span::new(0, 0))
        {
            return Err(key.wrong(
                "the grid has no blocked character",
                "add `blocked` under [grid], or remove this limit",
            ));
        }
        limits.set(BLOCKS, Span::new(0, 0));
    }
    for (name, limit) in [
        ("leaps_differ", &mut limits.leaps_differ),
        ("free_ends", &mut limits.free_ends),
        ("always_a_path", &mut limits.always_a_path),
    ] {
        *limit |= key(name).map_or(Ok(false), switch)?;
    }
    if let Some(key) = key("distinct") {
        limits.distinct = limits.distinct.max(match key.value {
            Value::String(which) if which == "lists" => Distinct::WithinLists,
            _ if switch(key)? => Distinct::All,
            _ => Distinct::None,
        });
    }
    if let Some(key) = key("manhattan") {
        if !input.start.is_single() || !input.target.is_single() {
            return Err(
                key.wrong("this limit is for one start and one target", "remove this limit")
            );
        }
        let up_to = |most: u64| Span::new(0, most.min(i64::MAX as u64) as i64);
        limits.manhattan = Some(
            narrowing(key, up_to(read(key, units::amount)?), outer.manhattan.map(up_to))?.max
                as u64,
        );
    }
    if let Some(key) = key("tests") {
        limits.tests = Some(read(key, units::amount_in::<1, 10_000>)? as usize);
    }
    if let Some(key) = key("time") {
        limits.time = Some(read(key, units::duration)?);
    }
    if let Some(key) = key("memory") {
        limits.memory_bytes = Some(read(key, units::memory)?);
    }
    if let Some(key) = key("total_area") {
        limits.total_area = Some(total_area(key, input, outer.total_area)?);
    }
    refuse_contradiction(key, input, &limits)?;
    Ok(limits)
}

/// Returns the keys of `[limits]` that any problem may have.
pub(super) fn known_keys() -> Vec<&'static str> {
    let mut known = Vec::from(KEYS);
    known.extend(WORDS.iter().filter_map(|row| Some(row.limit.as_ref()?.key)));
    known.dedup();
    known
}

fn refuse_unknown(keys: &LimitKeys, input: &InputSpec) -> Result<()> {
    let mut known = known_keys();
    known.extend(input.own_names.iter().map(String::as_str));
    match keys.iter().find(|(name, _)| !known.contains(&name.as_str())) {
        Some((name, value)) => Err(Key::required(name, value).wrong(
            format!("unknown key `{name}`"),
            format!("expected one of `{}`", known.join("`, `")),
        )),
        None => Ok(()),
    }
}

/// Refuses limits that no case can meet at the same time.
fn refuse_contradiction<'a>(
    key: impl Fn(&'static str) -> Option<LimitKey<'a>>,
    input: &InputSpec,
    limits: &StatedLimits,
) -> Result<()> {
    let leap = limits.of(Field::Parameter(Parameter::LeapA));
    if limits.leaps_differ
        && leap.is_none_or(|leap| leap.min == leap.max)
        && let Some(key) = key("leaps_differ").or(key("leap"))
    {
        return Err(key.wrong(NO_CASE, "give `leap` a range of two values or more"));
    }
    let [width, height] = [limits.width, limits.height].map(|side| side.map_or(1, |side| side.max));
    let area = Board::sized(width, height).area().min(limits.total_area.unwrap_or(u64::MAX).into());
    if input.gives_blocks()
        && (width.max(height) > Map::MAX_GRID_SIDE || area > Map::MAX_SQUARES as u128)
        && let Some(key) = key("side").or(key("width")).or(key("height"))
    {
        let (squares, side) = (Map::MAX_SQUARES, Map::MAX_GRID_SIDE);
        let help = format!("a grid has at most {squares} squares, and {side} a side");
        return Err(key.wrong("such a grid is too large", help));
    }
    let least = |role| match input.placement(role) {
        Placement::List => limits.of(Field::Count(role)).map_or(0, |span| span.min),
        Placement::All | Placement::Absent => 0,
        _ => 1,
    };
    let largest =
        input.fixed_board().map_or(limits.width.zip(limits.height).map(|_| area), |board| {
            board.sides().map(|_| board.area())
        });
    if limits.distinct == Distinct::All
        && let Some((key, largest)) = key("distinct").zip(largest)
        && Role::ALL.map(least).iter().sum::<i64>() as u128 > largest
    {
        return Err(key.wrong(NO_CASE, format!("the largest board has only {largest} squares")));
    }
    match (key("total_area"), lack_of_area(input, limits)) {
        (Some(key), Some(help)) => Err(key.wrong(NO_CASE, help)),
        _ => Ok(()),
    }
}

/// Returns `span`, or an error if it is not within the limit of the whole problem.
fn narrowing(key: LimitKey<'_>, span: Span, outer: Option<Span>) -> Result<Span> {
    match outer {
        Some(outer) if !outer.contains(span.min) || !outer.contains(span.max) => Err(key
            .wrong("a group may only narrow the problem's limits", format!("keep within {outer}"))),
        _ => Ok(span),
    }
}

fn side(key: LimitKey<'_>, input: &InputSpec, axis: usize) -> Result<Span> {
    if input.board != BoardSpec::InCase {
        let help = "remove it; on a plane or a quadrant, limit `coordinate` instead";
        return Err(key.wrong("the cases give no sides", help));
    }
    let span = span(key)?;
    if span.min < 1 {
        return Err(key.wrong("a board has at least one square a side", "start the range at 1"));
    }
    let needed = input.least_sides()[axis];
    if span.max < needed {
        return Err(key.wrong(NO_CASE, format!("the fixed square needs a side of {needed}")));
    }
    if input.has_names() && span.max > NAMED_SIDES[axis] {
        let help = "names run from a1 to z99; use `sx sy` and `tx ty` on a larger board";
        return Err(key.wrong("not every square of such a board has a name", help));
    }
    Ok(span)
}

fn coordinate(key: LimitKey<'_>, input: &InputSpec) -> Result<Span> {
    let span = span(key)?;
    match input.fixed_board() {
        Some(Board::QUADRANT) if span.min < input.base => {
            let help = format!("start the range at `base`, which is {}", input.base);
            Err(key.wrong("such a coordinate is off the board", help))
        }
        Some(Board::QUADRANT | Board::PLANE) => Ok(span),
        _ => {
            let help = "remove it; `coordinate` is for a plane or a quadrant";
            Err(key.wrong("the board limits the coordinates already", help))
        }
    }
}

fn cases(key: LimitKey<'_>, input: &InputSpec, outer: Option<Span>) -> Result<Span> {
    let mut span = span(key)?;
    // A single number is the greatest number of cases in a file.
    if !text(key)?.contains("..") {
        span.min = span.min.min(outer.map_or(1, |outer| outer.min));
    }
    if span.min < 0 || span.max < 1 {
        return Err(key.wrong(NO_CASE, "allow at least one case, as in \"1..100\""));
    }
    if input.framing == Framing::One && span != Span::new(1, 1) {
        return Err(key.wrong("the key `cases` says that a file has one case", "remove this limit"));
    }
    Ok(span)
}

fn of_field(key: LimitKey<'_>, input: &InputSpec, field: Field, limit: &Limit) -> Result<Span> {
    if !(input.has(field) || matches!(field, Field::Count(role) if input.counts(role))) {
        return Err(key.wrong("`input` has no such value", "remove this limit"));
    }
    let (span, possible) = (span(key)?, limit.possible);
    if span.min < possible.min || span.max > possible.max || span.max == 0 && limit.usual.min > 0 {
        return Err(key.wrong(NO_CASE, format!("keep within {possible}, and allow more than 0")));
    }
    Ok(span)
}

fn total_area(key: LimitKey<'_>, input: &InputSpec, outer: Option<u64>) -> Result<u64> {
    if input.is_endless() {
        return Err(key.wrong("a board without sides has no area", "remove this limit"));
    }
    let total = read(key, units::amount)?;
    let up_to = |total: u64| Span::new(1, total.clamp(1, i64::MAX as u64) as i64);
    narrowing(key, up_to(total), outer.map(up_to))?;
    Ok(total)
}

/// If even the smallest file exceeds `total_area`, returns a hint with the area of that file.
pub(super) fn lack_of_area(input: &InputSpec, limits: &StatedLimits) -> Option<String> {
    let (width, height) = match input.fixed_board() {
        // The size of a map is not known until it is read.
        Some(_) if matches!(input.board, BoardSpec::Map(_)) => return None,
        Some(board) => board.sides()?,
        None => {
            let [width, height] = input.least_sides();
            let at_least =
                |span: Option<Span>, side: i64| span.map_or(side, |span| span.min.max(side));
            (at_least(limits.width, width), at_least(limits.height, height))
        }
    };
    let cases = limits.cases.map_or(1, |cases| cases.min.max(1));
    let least = (width as u128 * height as u128).saturating_mul(cases as u128);
    (u128::from(limits.total_area?) < least)
        .then(|| format!("the smallest file has an area of {least}"))
}

fn switch(key: LimitKey<'_>) -> Result<bool> {
    let wrong = || key.wrong("this is not true or false", "write true or false, without quotes");
    key.value.as_bool().ok_or_else(wrong)
}

fn text(key: LimitKey<'_>) -> Result<String> {
    match key.value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        _ => {
            Err(key.wrong("this is not a limit", "write a number, or a string such as \"1..500\""))
        }
    }
}

fn read<T>(key: LimitKey<'_>, parse: fn(&str) -> Result<T, String>) -> Result<T> {
    parse(&text(key)?).map_err(|expected| key.wrong("this is not a limit", expected))
}

fn span(key: LimitKey<'_>) -> Result<Span> {
    let text = text(key)?;
    let (min, max) = units::range_ends(&text);
    let (Some(min), Some(max)) = (units::signed(min), units::signed(max)) else {
        return Err(
            key.wrong("this is not a range", "write \"MIN..MAX\", as in \"1..500\"; each end is one number up to 1e18, such as 2e5 or 1000000007")
        );
    };
    if min > max {
        return Err(key.wrong(NO_CASE, format!("put the smaller number first: \"{max}..{min}\"")));
    }
    Ok(Span::new(min, max))
}

const MAX_GROUPS: usize = 1000;

pub(super) fn parse_groups(
    all: &[GroupKeys],
    input: &InputSpec,
    outer: &StatedLimits,
) -> Result<Vec<Group>> {
    let mut groups: Vec<Group> = Vec::new();
    let has_points = all.iter().any(|keys| keys.points.is_some());
    for keys in all {
        let key = Key::required("name", &keys.name);
        if groups.len() == MAX_GROUPS {
            let cause = format!("a problem has at most {MAX_GROUPS} groups");
            return Err(key.wrong(cause, "a group is a subtask, not a test; merge some"));
        }
        let name = key.value;
        let is_safe = |character: char| character.is_alphanumeric() || "-_".contains(character);
        if !(1..=64).contains(&name.len()) || !name.chars().all(is_safe) {
            let help = "it names a folder, so use up to 64 letters, digits, - and _";
            return Err(key.wrong("this is not the name of a group", help));
        }
        // Some file systems ignore the case of a folder's name.
        if groups.iter().any(|group| group.name.to_lowercase() == name.to_lowercase()) {
            return Err(key.wrong("an earlier group has this name", "give each its own"));
        }
        let limits = parse(&keys.limits, input, outer)?;
        if let Some(help) = lack_of_area(input, &limits) {
            return Err(key.wrong("no file of this group can meet `total_area`", help));
        }
        let points = match Key::of("points", &keys.points) {
            Some(key) => points(key)?,
            None if has_points => {
                let help = "give `points` to every group, or to none for equal shares of 100";
                return Err(key.wrong("this group has no points, and another has", help));
            }
            None => Group::USUAL_TOTAL / all.len() as f64,
        };
        groups.push(Group { name: name.clone(), limits, points });
    }
    Ok(groups)
}

pub(super) fn points(key: Key<'_, toml::Value>) -> Result<f64> {
    let number = key.value.as_float().or(key.value.as_integer().map(|whole| whole as f64));
    number.filter(|points| (0.0..=1e6).contains(points)).ok_or_else(|| {
        key.wrong("this is not a score", "write a number from 0 to 1000000, as in points = 30")
    })
}
