//! The design, as `--stats` counts it in the real binary. Nothing here is timed.

use crate::support::{Folder, cases};

/// The number before `label` in the statistics of a run, or 0 if they do not have it.
pub(crate) fn statistic(folder: &Folder, words: &str, label: &str) -> u64 {
    let outcome = folder.run(&format!("solve --stats {words}"));
    assert_eq!(outcome.code, Some(0), "{outcome:#?}");
    let mut figures = outcome.stderr.trim_end().split(", ");
    figures.find_map(|figure| figure.strip_suffix(label)?.trim().parse().ok()).unwrap_or(0)
}

/// Whether this processor has a vector formula.
pub(crate) fn has_vectors(folder: &Folder) -> bool {
    let has = !folder.pipe("solve --stats", "1 8 0 0 1 2").stderr.contains("scanner portable");
    if !has {
        eprintln!("skipped: this processor has no vector path");
    }
    has
}

#[test]
fn a_worker_keeps_one_grid_across_cases_chunks_and_files() {
    let folder = Folder::new();
    folder.write("in", format!("3000\n{}", "90 90 0 0 89 70\n".repeat(3000)));
    for jobs in [1, 3] {
        let words = format!("in in in --engine bfs --chunk-size 4000 -j{jobs}");
        assert_eq!(statistic(&folder, &words, "by bfs"), 9000);
        assert!((1..=jobs).contains(&statistic(&folder, &words, "grids allocated")));
    }
}

#[test]
fn nearly_every_formula_case_takes_the_vector_path() {
    for format in ["square", "rect"] {
        let folder = Folder::new();
        folder.write("in", cases(format, 50_000, 6, 1).0);
        if has_vectors(&folder) {
            assert!(statistic(&folder, "in", "by vector formula") > 49_500);
        }
    }
}

/// On this map a horse can go from (0,0) to (2,1) but not back, which `auto` searches from both ends.
#[test]
fn the_named_engine_runs_and_another_verifies_it() {
    let folder = Folder::new();
    folder
        .write("map", "...\n.#.\n")
        .write("pairs", "1\n0 0 2 1\n")
        .write("open", "1\n8\n0 0\n2 1\n");
    let runs = [
        ("pairs --map map --piece horse --engine bfs", [1, 0, 0]),
        ("pairs --map map --piece horse --engine astar", [0, 0, 1]),
        ("pairs --map map --piece horse --engine auto --verify", [1, 1, 0]),
        ("pairs --map map --piece horse --engine bfs --verify", [1, 1, 0]),
        ("pairs --map map --piece horse --engine bidirectional --verify", [1, 1, 0]),
        ("pairs --map map --piece horse --engine astar --verify", [1, 0, 1]),
        ("open --verify", [0, 1, 0]),
        ("open --engine bfs --verify", [1, 0, 0]),
    ];
    for (words, expected) in runs {
        let labels = ["by bfs", "by bidirectional", "by astar"];
        assert_eq!(labels.map(|label| statistic(&folder, words, label)), expected, "{words}");
    }
}
