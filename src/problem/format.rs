//! The judges' formats. A new one is a new entry here.

use std::fmt;

/// How a judge writes its cases and its answers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Format {
    pub(crate) name: &'static str,
    pub(crate) judges: &'static str,
    pub(crate) geometry: Geometry,
    /// How many values stand on each line of a case.
    pub(crate) lines: &'static [usize],
    pub(crate) framing: Framing,
    /// The number of the first row and column.
    pub(crate) base: i64,
    /// The statement's least and greatest side or, without sides, size of a coordinate.
    pub(crate) limits: (i64, i64),
    pub(crate) wording: Wording,
    /// The statement's answer where there is no path, if it gives one.
    pub(crate) unreachable: Option<&'static str>,
    /// Whether the judge's files, and so its solutions, take a single case.
    pub(crate) is_single_case: bool,
    /// The values of a small legal file's cases.
    pub(crate) sample: &'static [i64],
}

/// What the values of a case mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Geometry {
    /// `L x y x y`
    Square,
    /// `X Y x y x y`
    Rectangle,
    /// `a1 h8`, each square held as `8 * x + y`.
    Chessboard,
    /// `x y`, from (0,0).
    Plane,
    /// `x y`, to the corner.
    Quadrant,
    /// `x y x y`, on a map given apart.
    Map,
}

/// How the cases of a file begin and end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framing {
    CountFirst,
    ToTheEnd,
    /// A last line `END`.
    UntilEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wording {
    Number,
    /// `To get from e2 to e4 takes 2 knight moves.`
    Sentence,
}

impl Format {
    /// A count, then `L / x y / x y` on a square board.
    pub const SQUARE: Self = Self {
        name: "square",
        judges: "一本通 T1450 and T1257, POJ 1915, LOJ 10028, BOJ 7562",
        geometry: Geometry::Square,
        lines: &[1, 2, 2],
        framing: Framing::CountFirst,
        base: 0,
        limits: (4, 300),
        wording: Wording::Number,
        unreachable: None,
        is_single_case: false,
        sample: &[8, 0, 0, 7, 0, 100, 0, 0, 30, 50, 10, 1, 1, 1, 1],
    };
    /// A count, then `X Y a b c d`.
    pub const RECT: Self = Self {
        name: "rect",
        judges: "108 彰雲嘉 P6",
        geometry: Geometry::Rectangle,
        lines: &[6],
        limits: (1, 10_000),
        sample: &[10, 10, 3, 4, 7, 6, 10, 10, 3, 4, 9, 9],
        ..Self::SQUARE
    };
    /// `R C r c r c`, counted from 1, to the end of the file.
    pub const GRASSHOPPER: Self = Self {
        name: "grasshopper",
        judges: "Kattis Grasshopper",
        framing: Framing::ToTheEnd,
        base: 1,
        limits: (1, 100),
        unreachable: Some("impossible"),
        sample: &[9, 6, 1, 1, 9, 6, 3, 3, 1, 1, 2, 2],
        ..Self::RECT
    };
    /// `X Y / x y / x y`, to the end of the file.
    pub const MARATHON: Self = Self {
        name: "marathon",
        judges: "Knight's Marathon, BOJ 14998",
        lines: &[2, 2, 2],
        framing: Framing::ToTheEnd,
        limits: (8, 1_000_000_000),
        is_single_case: true,
        sample: &[900, 600, 0, 0, 899, 17],
        ..Self::RECT
    };
    /// A count, then `a1 h8`.
    pub const NAKANJ: Self = Self {
        name: "nakanj",
        judges: "SPOJ NAKANJ",
        geometry: Geometry::Chessboard,
        lines: &[2],
        limits: (8, 8),
        sample: &[0, 63, 6, 21],
        ..Self::SQUARE
    };
    /// `e2 e4` to the end of the file, answered in sentences.
    pub const UVA439: Self = Self {
        name: "uva439",
        judges: "UVa 439, POJ 2243, HDU 1372",
        framing: Framing::ToTheEnd,
        wording: Wording::Sentence,
        sample: &[33, 35, 48, 42],
        ..Self::NAKANJ
    };
    /// Signed `x y`, from (0,0) on a board with no edges, until `END`.
    pub const TRIP: Self = Self {
        name: "trip",
        judges: "Knight's Trip, UVa 11852",
        geometry: Geometry::Plane,
        lines: &[2],
        framing: Framing::UntilEnd,
        limits: (0, 1_000_000_000),
        sample: &[2, 2, -30, 7],
        ..Self::SQUARE
    };
    /// A count, then `x y`, to the corner (1,1) of a quarter plane.
    pub const CSES: Self = Self {
        name: "cses",
        judges: "CSES 3218",
        geometry: Geometry::Quadrant,
        lines: &[2],
        base: 1,
        limits: (1, 1_000_000_000),
        sample: &[1, 1, 2, 3, 4, 1, 42, 1337],
        ..Self::SQUARE
    };
    /// A count, then `a b c d` on the solver's map.
    pub const PAIRS: Self = Self {
        name: "pairs",
        judges: "queries on a --map",
        geometry: Geometry::Map,
        lines: &[4],
        sample: &[0, 0, 4, 2, 1, 0, 3, 1],
        ..Self::SQUARE
    };

    pub(crate) const ALL: [Self; 9] = [
        Self::SQUARE,
        Self::RECT,
        Self::GRASSHOPPER,
        Self::MARATHON,
        Self::NAKANJ,
        Self::UVA439,
        Self::TRIP,
        Self::CSES,
        Self::PAIRS,
    ];

    /// The format that `--format` knows by this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name == name)
    }

    /// The name that `--format` takes.
    pub fn name(&self) -> &'static str {
        self.name
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
