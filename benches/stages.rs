//! Each stage by itself: the scanners, the engines, and the whole pipeline.

use std::{fmt::Write, hint::black_box, io, num::NonZeroUsize};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use knight_moves::{Batch, Board, Case, Engine, Piece, Solver, Square};
use rand_pcg::{Pcg64Mcg, rand_core::Rng};

// The scanner is private to the library, and imports nothing from it.
#[path = "../src/simd/mod.rs"]
#[allow(dead_code, unused_imports)]
mod simd;

fn random_cases(count: usize, max_side: i64) -> Vec<Case> {
    let mut random = Pcg64Mcg::new(0xcafe_f00d_d15e_a5e5);
    let mut below = |bound: i64| (random.next_u64() % bound as u64) as i64;
    let case = |_| {
        let (width, height) = (1 + below(max_side), 1 + below(max_side));
        let [start, target] = [(); 2].map(|()| Square::new(below(width), below(height)));
        Case::new(Board::new(width, height).unwrap(), start, target).unwrap()
    };
    (0..count).map(case).collect()
}

fn rect_file(count: usize, max_side: i64) -> String {
    let mut text = format!("{count}\n");
    for case in random_cases(count, max_side) {
        let ((width, height), a, b) = (case.board().sides().unwrap(), case.start(), case.target());
        _ = writeln!(text, "{width} {height} {} {} {} {}", a.x, a.y, b.x, b.y);
    }
    text
}

fn scanners(criterion: &mut Criterion) {
    let (mut group, mut values) = (criterion.benchmark_group("scanner"), simd::Values::default());
    for (digits, max_side) in [(4, 9_999), (8, 99_999_999), (10, 9_999_999_999)] {
        let text = rect_file(5000, max_side);
        group.throughput(Throughput::Bytes(text.len() as u64));
        for backend in simd::Backend::available() {
            group.bench_function(format!("{}/{digits} digits", backend.name()), |bencher| {
                bencher.iter(|| {
                    assert!(backend.scan(
                        black_box(text.as_bytes()),
                        simd::Words::Numbers,
                        &mut values
                    ))
                });
            });
        }
    }
}

fn engines(criterion: &mut Criterion) {
    let (mut group, cases) = (criterion.benchmark_group("engine"), random_cases(500, 300));
    group.throughput(Throughput::Elements(cases.len() as u64));
    for engine in [Engine::Formula, Engine::Bfs, Engine::Bidirectional, Engine::Astar] {
        let mut solver = Solver::new(engine, Piece::KNIGHT).unwrap();
        group.bench_function(engine.to_string(), |bencher| {
            bencher.iter(|| {
                cases
                    .iter()
                    .filter_map(|case| solver.distance(black_box(case)).unwrap())
                    .sum::<u64>()
            });
        });
    }
}

fn pipeline(criterion: &mut Criterion) {
    let (file, text) = (tempfile::NamedTempFile::new().unwrap(), rect_file(2_000_000, 10_000));
    std::fs::write(&file, &text).unwrap();
    let mut group = criterion.benchmark_group("pipeline");
    group.throughput(Throughput::Bytes(text.len() as u64));
    for (name, mut batch) in
        [("one job", Batch::new().jobs(NonZeroUsize::MIN)), ("every core", Batch::new())]
    {
        group.bench_function(format!("mapped/{name}"), |bencher| {
            // SAFETY: the file is our own, and nothing writes to it now.
            bencher.iter(|| unsafe { batch.solve_mapped_file(&file, io::sink()) }.unwrap());
        });
        group.bench_function(format!("streamed/{name}"), |bencher| {
            bencher.iter(|| batch.solve(text.as_bytes(), io::sink()).unwrap());
        });
    }
}

criterion_group!(stages, scanners, engines, pipeline);
criterion_main!(stages);
