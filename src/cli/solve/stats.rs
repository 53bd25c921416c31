//! The line of `--stats`. Every count is of the work done, in a file that then failed too.

use std::{fmt::Write, time::Instant};

use crate::cli::console;
use crate::engine::Engine;
use crate::pipeline::Batch;

/// Shows nothing if nothing was read.
pub(super) fn show(batch: &Batch, is_verified: bool, started: Instant) {
    let pipeline = batch.pipeline();
    let (cases, bytes) = (pipeline.answered_cases(), pipeline.bytes_read());
    let (seconds, counts) = (started.elapsed().as_secs_f64(), pipeline.search_counts());
    // Cases with grids of their own keep the solver from the formula.
    let engine = match (pipeline.solver().engine(), counts.searches().max_by_key(|&(_, n)| n)) {
        (Engine::Formula, Some((busiest, _))) if !is_verified => busiest,
        (engine, _) => engine,
    };
    let mut line = format!(
        "{cases} cases, {bytes} bytes, {seconds:.3} seconds, {:.0} cases/s, {:.1} MB/s, \
         engine {engine}, jobs {}, scanner {}, {} by vector formula",
        cases as f64 / seconds,
        bytes as f64 / seconds / 1e6,
        pipeline.worker_count(),
        batch.options.backend.name(),
        pipeline.vector_cases(),
    );
    for (engine, searches) in counts.searches() {
        _ = write!(line, ", {searches} by {engine}");
    }
    _ = write!(line, ", {} grids allocated", counts.grids_allocated);
    let serial = &pipeline.serial;
    for (step, time) in
        [("reading", &serial.read), ("joining", &serial.join), ("writing", &serial.write)]
    {
        _ = write!(line, ", {:.4} s {step}", time.seconds());
    }
    if bytes > 0 {
        console::remark(line);
    }
}
