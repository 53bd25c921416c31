//! A problem's folder on a DMOJ judge: `init.yml`, with the tests beside it.

use crate::package::{
    Package, PackageError, checker, cpp::Protocol, layout::Layout, statement, validator,
};

const USUAL_OUTPUT_BYTES: u64 = 24 << 20;

pub(super) fn lay_out(package: &Package, layout: &mut Layout<'_>) -> Result<(), PackageError> {
    // DMOJ runs nothing after a failed test of 0 points, so groups without points go last.
    let mut subtasks = Vec::from_iter(&package.subtasks);
    subtasks.sort_by_key(|subtask| subtask.points == 0.0);

    layout.write("validator.cpp", validator::source(package, &subtasks, Protocol::Testlib))?;
    let mut lines =
        vec!["validator: {source: validator.cpp, language: CPP17, type: testlib}".to_owned()];
    if let Some(checker) = checker::source(package, Protocol::Testlib)? {
        layout.write("checker.cpp", checker)?;
        let arguments = "{files: checker.cpp, lang: CPP17, type: testlib}";
        lines.push(format!("checker: {{name: bridged, args: {arguments}}}"));
    }
    let output_bytes = 2 * package.answer_bytes()?;
    if output_bytes > USUAL_OUTPUT_BYTES {
        lines.push(format!("output_limit_length: {output_bytes}"));
    }

    lines.push("test_cases:".to_owned());
    let first_case = lines.len();
    for subtask in &subtasks {
        lines.push(format!("- points: {}\n  batched:", subtask.points));
        for &test in &subtask.tests {
            // Without groups, the sample is run before the batch.
            if package.has_groups() || package.sample() != Some(test) {
                lines.push(format!("  - {{{}}}", files(package, test)));
            }
        }
    }
    if let Some(sample) = package.sample() {
        // It goes first only if a solution that fails it can earn no points.
        let is_first = subtasks.iter().all(|subtask| subtask.tests.contains(&sample));
        let place = if is_first { first_case } else { lines.len() };
        lines.insert(place, format!("- {{{}, points: 0}}", files(package, sample)));
    }
    layout.write_lines("init.yml", &lines)?;

    for (index, test) in package.tests.iter().enumerate() {
        layout.add_test(&package.flat_name(index), "out", test)?;
    }
    let statement = statement::add_for_pasting(package, layout)?;
    let (time, mebibytes) = (package.time(), package.mebibytes());
    layout.note(format!("on the site, enter {statement} and the limits: {time:?}, {mebibytes}MiB"));
    Ok(())
}

fn files(package: &Package, test: usize) -> String {
    let name = package.flat_name(test);
    format!("in: {name}.in, out: {name}.out")
}
