//! Which squares of a map can reach which, worked out once so that no query floods it in vain.

use super::search::{OutOfMemory, zeroed};
use crate::board::{Leap, Map, Piece, Square};

/// What the labels say about a pair of squares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Link {
    Joined,
    Apart,
    /// Only one-way moves could join them.
    Unknown,
}

/// A label for each square, row by row; 0 where it is blocked.
#[derive(Debug)]
pub(super) struct Components {
    /// Equal where moves join two squares, whichever way they go.
    islands: Vec<u32>,
    /// For a horse: equal where two squares reach each other. No move leads to a lower label.
    ranks: Option<Vec<u32>>,
}

impl Components {
    pub(super) fn new(map: &Map, piece: Piece) -> Result<Self, OutOfMemory> {
        let graph = Graph { map, piece, leaps: piece.leaps() };
        let either_way = |from, leap| graph.can_leave(from, leap) || graph.can_return(from, leap);
        let islands = graph.label(map.free_squares(), either_way)?;
        let mut ranks = None;
        if piece.is_lame {
            // Kosaraju's algorithm: flood against the moves, in reverse order of finishing.
            let seeds = graph.finishing_order()?.into_iter().rev().map(expand);
            ranks = Some(graph.label(seeds, |to, leap| graph.can_return(to, leap))?);
        }
        Ok(Self { islands, ranks })
    }

    pub(super) fn link(&self, map: &Map, start: Square, target: Square) -> Link {
        let (start, target) = (map.index(start), map.index(target));
        if self.islands[start] == 0 || self.islands[start] != self.islands[target] {
            return Link::Apart;
        }
        match &self.ranks {
            Some(ranks) if ranks[start] > ranks[target] => Link::Apart,
            Some(ranks) if ranks[start] < ranks[target] => Link::Unknown,
            _ => Link::Joined,
        }
    }
}

struct Graph<'a> {
    map: &'a Map,
    piece: Piece,
    leaps: [Leap; 8],
}

/// A square in 8 bytes, for lists that may hold all of a map.
type Compact = (u32, u32);

fn compact(square: Square) -> Compact {
    (square.x as u32, square.y as u32)
}

fn expand((x, y): Compact) -> Square {
    Square::new(x.into(), y.into())
}

impl Graph<'_> {
    fn can_leave(&self, from: Square, leap: Leap) -> bool {
        !self.piece.is_lame || self.map.is_free(leap.leg(from))
    }

    /// Whether the piece can come back to `to` from where this leap lands.
    fn can_return(&self, to: Square, leap: Leap) -> bool {
        !self.piece.is_lame || self.map.is_free(leap.leg_of_reverse(to))
    }

    /// Floods from each unlabelled seed in turn, along the leaps that `allows`, with rising labels.
    fn label(
        &self,
        seeds: impl Iterator<Item = Square>,
        allows: impl Fn(Square, Leap) -> bool,
    ) -> Result<Vec<u32>, OutOfMemory> {
        let mut labels: Vec<u32> = zeroed(self.map.area())?;
        let (mut label, mut queue) = (0, std::collections::VecDeque::new());
        for seed in seeds {
            if labels[self.map.index(seed)] != 0 {
                continue;
            }
            label += 1;
            labels[self.map.index(seed)] = label;
            queue.push_back(compact(seed));
            while let Some(from) = queue.pop_front().map(expand) {
                queue.try_reserve(self.leaps.len())?;
                for leap in self.leaps {
                    let to = leap.landing(from);
                    if self.map.is_free(to) && labels[self.map.index(to)] == 0 && allows(from, leap)
                    {
                        labels[self.map.index(to)] = label;
                        queue.push_back(compact(to));
                    }
                }
            }
        }
        Ok(labels)
    }

    /// The free squares, in the order in which a depth-first search is done with them.
    fn finishing_order(&self) -> Result<Vec<Compact>, OutOfMemory> {
        // For each square: 0 until it is reached, then 1 more than the leaps tried from it.
        let mut progress: Vec<u8> = zeroed(self.map.area())?;
        let mut order = Vec::new();
        order.try_reserve_exact(self.map.area())?;
        let mut path = Vec::new();
        for root in self.map.free_squares() {
            if progress[self.map.index(root)] == 0 {
                progress[self.map.index(root)] = 1;
                path.push(compact(root));
            }
            while let Some(from) = path.last().copied().map(expand) {
                let tried = &mut progress[self.map.index(from)];
                let Some(&leap) = self.leaps.get(usize::from(*tried) - 1) else {
                    order.extend(path.pop());
                    continue;
                };
                *tried += 1;
                let to = leap.landing(from);
                if self.map.is_free(to)
                    && progress[self.map.index(to)] == 0
                    && self.can_leave(from, leap)
                {
                    progress[self.map.index(to)] = 1;
                    path.try_reserve(1)?;
                    path.push(compact(to));
                }
            }
        }
        Ok(order)
    }
}
