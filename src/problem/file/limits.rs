//! The table `[limits]`.

use serde::Deserialize;
use toml::Value;

use super::{
    Entry,
    error::{Key, Wrong},
    input::NAMED_SIDES,
};
use crate::board::{Board, Grid};
use crate::problem::{BoardSpec, Field, Framing, InputSpec, MAX_TARGETS, Span, StatedLimits, Word};
use crate::units;

/// Each may be a number or a string.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct LimitKeys {
    side: Entry<Value>,
    width: Entry<Value>,
    height: Entry<Value>,
    coordinate: Entry<Value>,
    cases: Entry<Value>,
    leap: Entry<Value>,
    leaps_differ: Entry<bool>,
    queries: Entry<Value>,
    #[serde(default)]
    always_a_path: bool,
    total_area: Entry<Value>,
    time: Entry<Value>,
    memory: Entry<Value>,
}

const NO_CASE: &str = "no case can meet this limit";

impl LimitKeys {
    /// They may only narrow `outer`, which gives those that are left out.
    pub(super) fn parse(
        &self,
        input: &InputSpec,
        outer: &StatedLimits,
    ) -> Result<StatedLimits, Wrong> {
        let time = Key::of("time", &self.time).map(|key| read(key, units::duration));
        let memory = Key::of("memory", &self.memory).map(|key| read(key, units::memory));
        let own = StatedLimits {
            width: self.side(input, 0)?,
            height: self.side(input, 1)?,
            coordinate: self.coordinate(input)?,
            coordinate_base: input.base,
            cases: self.cases(input, outer.cases)?,
            leap: of_word(Key::of("leap", &self.leap), input, Word::Leap(0), u32::MAX.into())?,
            leaps_differ: false,
            queries: of_word(Key::of("queries", &self.queries), input, Word::Queries, MAX_TARGETS)?,
            always_a_path: self.always_a_path,
            total_area: None,
            time: time.transpose()?,
            memory_bytes: memory.transpose()?,
        };
        let mut limits = StatedLimits { coordinate_base: input.base, ..own.within(outer) };
        let differ = Key::of("leaps_differ", &self.leaps_differ).filter(|key| *key.value);
        limits.leaps_differ |= differ.is_some();
        if limits.leaps_differ && limits.leap.is_none_or(|leap| leap.min == leap.max) {
            let help = "give `leap` a range of two values or more";
            if let Some(key) = differ {
                return Err(key.wrong(NO_CASE, help));
            } else if let Some(key) = Key::of("leap", &self.leap) {
                return Err(key.wrong(NO_CASE, help));
            }
        }
        if input.legend.is_some()
            && let Some(key) = Key::of("side", &self.side)
                .or(Key::of("width", &self.width))
                .or(Key::of("height", &self.height))
        {
            let [width, height] =
                [limits.width, limits.height].map(|side| side.map_or(1, |side| side.max));
            if !Grid::can_cover(Board::sized(width, height)) {
                let help = format!(
                    "a grid has at most {} squares, and {} a side",
                    Grid::MAX_SQUARES,
                    Grid::MAX_SIDE
                );
                return Err(key.wrong("such a grid is too large", help));
            }
        }
        if let Some(key) = Key::of("total_area", &self.total_area) {
            if input.fixed_board().is_some_and(|board| board.sides().is_none()) {
                return Err(key.wrong("a board without sides has no area", "remove this limit"));
            }
            limits.total_area = Some(read(key, units::amount)?);
            if let Some(help) = lack_of_area(input, &limits) {
                return Err(key.wrong(NO_CASE, help));
            }
        }
        self.refuse_wider(&limits, outer)?;
        Ok(limits)
    }

    fn refuse_wider(&self, limits: &StatedLimits, outer: &StatedLimits) -> Result<(), Wrong> {
        let side = Key::of("side", &self.side);
        let up_to = |total: Option<u64>| {
            total.map(|total| Span::new(1, total.try_into().unwrap_or(i64::MAX)))
        };
        let spans = [
            (Key::of("width", &self.width).or(side), limits.width, outer.width),
            (Key::of("height", &self.height).or(side), limits.height, outer.height),
            (Key::of("coordinate", &self.coordinate), limits.coordinate, outer.coordinate),
            (Key::of("cases", &self.cases), limits.cases, outer.cases),
            (Key::of("leap", &self.leap), limits.leap, outer.leap),
            (Key::of("queries", &self.queries), limits.queries, outer.queries),
            (
                Key::of("total_area", &self.total_area),
                up_to(limits.total_area),
                up_to(outer.total_area),
            ),
        ];
        for spans in spans {
            if let (Some(key), Some(own), Some(outer)) = spans
                && !(outer.contains(own.min) && outer.contains(own.max))
            {
                return Err(key.wrong(
                    "a group may only narrow the problem's limits",
                    format!("keep within {outer}"),
                ));
            }
        }
        Ok(())
    }

    /// The limit on the width (axis 0) or on the height (axis 1).
    fn side(&self, input: &InputSpec, axis: usize) -> Result<Option<Span>, Wrong> {
        let own = [Key::of("width", &self.width), Key::of("height", &self.height)][axis];
        let shared = Key::of("side", &self.side);
        let Some(key) = own.or(shared) else { return Ok(None) };
        if input.board != BoardSpec::InCase {
            let help = "remove it; on a plane or a quadrant, limit `coordinate` instead";
            return Err(key.wrong("the cases give no sides", help));
        }
        if own.is_some() && (shared.is_some() || input.position(Field::Side).is_some()) {
            let help = "limit `side` alone, or `width` and `height` where `input` has both";
            return Err(key.wrong("one `side` stands for both sides here", help));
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
        Ok(Some(span))
    }

    fn coordinate(&self, input: &InputSpec) -> Result<Option<Span>, Wrong> {
        let Some(key) = Key::of("coordinate", &self.coordinate) else { return Ok(None) };
        let span = span(key)?;
        match input.fixed_board() {
            Some(Board::QUADRANT) if span.min < input.base => {
                let help = format!("start the range at `base`, which is {}", input.base);
                Err(key.wrong("such a coordinate is off the board", help))
            }
            Some(Board::QUADRANT | Board::PLANE) => Ok(Some(span)),
            _ => {
                let help = "remove it; `coordinate` is for a plane or a quadrant";
                Err(key.wrong("the board limits the coordinates already", help))
            }
        }
    }

    fn cases(&self, input: &InputSpec, outer: Option<Span>) -> Result<Option<Span>, Wrong> {
        let only_one = (input.framing == Framing::One).then_some(Span::new(1, 1));
        let Some(key) = Key::of("cases", &self.cases) else { return Ok(only_one) };
        // A bare number is the most that a file may hold.
        let span = match (span(key)?, text(key)?.contains("..")) {
            (span, true) => span,
            (span, false) => Span::new(span.min.min(outer.map_or(1, |outer| outer.min)), span.max),
        };
        if span.min < 0 || span.max < 1 {
            return Err(key.wrong(NO_CASE, "allow at least one case, as in \"1..100\""));
        }
        if only_one.is_some_and(|one| one != span) {
            return Err(
                key.wrong("the key `cases` says that a file has one case", "remove this limit")
            );
        }
        Ok(Some(span))
    }
}

/// Says what the smallest file needs, if `total_area` does not allow it.
pub(super) fn lack_of_area(input: &InputSpec, limits: &StatedLimits) -> Option<String> {
    let (width, height) = match input.fixed_board() {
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

/// The limit on a word of `input` that counts something, up to `most`.
fn of_word(
    key: Option<Key<'_, Value>>,
    input: &InputSpec,
    word: Word,
    most: i64,
) -> Result<Option<Span>, Wrong> {
    let Some(key) = key else { return Ok(None) };
    if !input.has(word) {
        return Err(key.wrong("`input` has no such value", "remove this limit"));
    }
    let span = span(key)?;
    if span.min < 0 || !(1..=most).contains(&span.max) {
        return Err(key.wrong(NO_CASE, format!("keep within 0..{most}, and allow more than 0")));
    }
    Ok(Some(span))
}

fn text(key: Key<'_, Value>) -> Result<String, Wrong> {
    match key.value {
        Value::String(text) => Ok(text.clone()),
        Value::Integer(number) => Ok(number.to_string()),
        Value::Float(number) => Ok(number.to_string()),
        _ => {
            Err(key.wrong("this is not a limit", "write a number, or a string such as \"1..500\""))
        }
    }
}

fn read<T>(key: Key<'_, Value>, parse: fn(&str) -> Result<T, String>) -> Result<T, Wrong> {
    parse(&text(key)?).map_err(|expected| key.wrong("this is not a limit", expected))
}

fn span(key: Key<'_, Value>) -> Result<Span, Wrong> {
    let text = text(key)?;
    let (min, max) = units::range_ends(&text);
    let (Some(min), Some(max)) = (units::signed(min), units::signed(max)) else {
        return Err(
            key.wrong("this is not a range", "write \"MIN..MAX\", as in \"1..500\", up to 1e18")
        );
    };
    if min > max {
        return Err(key.wrong(NO_CASE, format!("put the lesser end first: \"{max}..{min}\"")));
    }
    Ok(Span::new(min, max))
}
