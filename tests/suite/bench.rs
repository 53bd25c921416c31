//! `knight bench`: that the table is whole and adds up. Speed itself is for `benches/`.

use crate::support::{Folder, KNIGHT, cases, run};

#[test]
fn every_engine_has_a_row_for_each_number_of_jobs() {
    let report = run("bench -n 20000 --budget 300ms -j 3 --json").json(0);
    let rows = report["rows"].as_array().unwrap();
    let found: Vec<_> = rows
        .iter()
        .map(|row| (row["engine"].as_str().unwrap(), row["jobs"].as_u64().unwrap()))
        .collect();
    let engines = ["scan", "formula", "bfs", "bidirectional", "astar"];
    assert_eq!(
        found,
        Vec::from_iter(engines.into_iter().flat_map(|engine| [1, 2, 3].map(|jobs| (engine, jobs))))
    );
    for row in rows {
        let number = |key: &str| row[key].as_f64().unwrap();
        assert!(
            (number("cases_per_second") * number("median_seconds") - number("cases")).abs() < 0.01
        );
        assert!(number("bytes_per_second") > 9.0 * number("cases_per_second"));
        assert_eq!(row["sampled"], row["cases"] != 20_000);
    }
}

#[test]
fn boards_too_large_to_search_are_said_to_be() {
    run("bench -f marathon -n 100 --budget 50ms --vectors portable")
        .says(0, &["vector path: portable", "ceiling", "too large to search: bfs"]);
}

#[cfg(unix)]
#[test]
fn a_solution_is_timed_only_if_it_is_right() {
    let folder = Folder::new();
    folder.write("in", cases("rect", 500, 9, 17).0);
    let report = folder.run(&format!("bench in --budget 50ms --json -- '{KNIGHT}' solve")).json(0);
    let row = report["rows"].as_array().unwrap().last().unwrap();
    assert!(
        row["engine"] == "command" && row["cases"] == 500 && row["peak_memory_bytes"].is_u64(),
        "{row}"
    );
    assert!(
        !folder
            .run("bench in --budget 50ms -- echo 99")
            .says(1, &["WA", "case 1"])
            .contains("\ncommand")
    );
    folder.write("in", "1\n8 8 0 0 9 9\n").run("bench in").says(2, &["in: line 2"]);
}
