//! The oracle: a textbook search that shares no code with the product.

use std::collections::VecDeque;

pub(crate) type Point = (i64, i64);

pub(crate) struct Naive {
    pub(crate) width: i64,
    pub(crate) height: i64,
    /// Row by row.
    pub(crate) blocked: Vec<bool>,
    pub(crate) leap: (i64, i64),
    pub(crate) is_lame: bool,
    /// If there are any, these are the moves, and `leap` means nothing.
    pub(crate) list: Vec<Point>,
}

impl Naive {
    pub(crate) fn knight(width: i64, height: i64) -> Self {
        let blocked = vec![false; (width * height) as usize];
        Self { width, height, blocked, leap: (1, 2), is_lame: false, list: Vec::new() }
    }

    pub(crate) fn index(&self, (x, y): Point) -> usize {
        (y * self.width + x) as usize
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = Point> {
        (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)))
    }

    pub(crate) fn is_free(&self, (x, y): Point) -> bool {
        0 <= x && x < self.width && 0 <= y && y < self.height && !self.blocked[self.index((x, y))]
    }

    pub(crate) fn moves(&self, (x, y): Point) -> impl Iterator<Item = Point> {
        let (a, b) = self.leap;
        let leaps = [(a, b), (a, -b), (-a, b), (-a, -b), (b, a), (b, -a), (-b, a), (-b, -a)];
        let leaps = if self.list.is_empty() { leaps.to_vec() } else { self.list.clone() };
        leaps.into_iter().filter_map(move |(dx, dy)| {
            let leg = if dx.abs() > dy.abs() { (x + dx.signum(), y) } else { (x, y + dy.signum()) };
            let to = (x + dx, y + dy);
            (self.is_free(to) && (!self.is_lame || self.is_free(leg))).then_some(to)
        })
    }

    /// The distance of every square, row by row.
    pub(crate) fn distances(&self, start: Point) -> Vec<Option<u64>> {
        let mut distances = vec![None; self.blocked.len()];
        let mut queue = VecDeque::from_iter(self.is_free(start).then_some((start, 0)));
        distances[self.index(start)] = queue.front().map(|_| 0);
        while let Some((from, made)) = queue.pop_front() {
            for to in self.moves(from) {
                if distances[self.index(to)].is_none() {
                    distances[self.index(to)] = Some(made + 1);
                    queue.push_back((to, made + 1));
                }
            }
        }
        distances
    }

    pub(crate) fn distance(&self, start: Point, target: Point) -> Option<u64> {
        self.distances(start)[self.index(target)]
    }
}
