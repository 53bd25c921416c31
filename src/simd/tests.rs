use rand_pcg::{Pcg64Mcg, rand_core::Rng};

use super::*;

/// Each value with whether it starts a line; then whether a line end follows, and the line ends.
type Scanned = (Vec<(i64, bool)>, bool, u64);

fn scanned(backend: Backend, text: &[u8], values: &mut Values) -> Option<Scanned> {
    backend.scan(text, values).then(|| {
        let all = (values.start..values.end).map(|at| (values.get(at), values.line_starts.get(at)));
        (all.collect(), values.line_starts.get(values.end), values.line_ends)
    })
}

fn assert_backends_agree(text: &[u8], values: &mut Values) -> Option<Scanned> {
    let expected = scanned(Backend(Vectors::Portable), text, values);
    for backend in [Vectors::Avx2, Vectors::Avx512].map(Backend::detect) {
        assert_eq!(scanned(backend, text, values), expected, "{backend:?} {}", text.escape_ascii());
        // A narrow kernel that gave up would hide behind the right answers of the wide scanner.
        let is_short = |word: &[u8]| word.len() <= 8 && !word.contains(&b'-');
        if backend.has_avx2()
            && expected.is_some()
            && text.split(|&byte| byte <= b' ').all(is_short)
        {
            assert!(values.as_narrow().is_some(), "{backend:?} {}", text.escape_ascii());
        }
    }
    expected
}

#[test]
fn values_lines_and_line_starts_are_read() {
    let text = b"7 007\r\n\r-12\t1000000000000000000\n";
    let values = vec![(7, false), (7, false), (-12, true), (MAX_VALUE, false)];
    assert_eq!(assert_backends_agree(text, &mut Values::default()), Some((values, true, 3)));
}

#[test]
fn what_is_not_plain_is_refused_at_every_alignment() {
    let mut values = Values::default();
    let long = "9".repeat(200);
    for word in
        ["-", "--1", "1-", "1-1", "+1", "1000000000000000001", "18446744073709551617", &long]
    {
        for indent in 0..130 {
            let text = format!("{}{word} 5", " ".repeat(indent));
            assert_eq!(assert_backends_agree(text.as_bytes(), &mut values), None, "{text:?}");
        }
    }
}

#[test]
fn every_byte_is_checked_at_every_alignment() {
    let mut values = Values::default();
    for byte in 0..=u8::MAX {
        for at in 0..140 {
            let mut text = b"12 ".repeat(47);
            text[at] = byte;
            let is_plain =
                matches!(byte, b'0'..=b'9' | b' ' | 9..=13) || byte == b'-' && at % 3 == 0;
            assert_eq!(assert_backends_agree(&text, &mut values).is_some(), is_plain);
        }
    }
}

#[test]
fn a_value_of_any_length_may_lie_across_any_border() {
    let mut values = Values::default();
    for length in 1..=18 {
        let word = &"918273645546372819"[..length];
        for indent in (0..140).chain(2020..2070) {
            for tail in ["", "\r\n1"] {
                let text = format!("{}{word}{tail}", &"1 ".repeat(1100)[2200 - indent..]);
                let (found, ..) = assert_backends_agree(text.as_bytes(), &mut values).unwrap();
                assert_eq!(found[indent / 2].0, word.parse::<i64>().unwrap());
            }
        }
    }
}

#[test]
fn random_texts_give_the_values_that_were_written() {
    let mut random = Pcg64Mcg::new(1);
    let mut below = |bound: usize| random.next_u64() as usize % bound;
    let mut values = Values::default();
    for round in 0..600 {
        let (mut text, mut written) = (" ".repeat(round % 64), Vec::new());
        let (digits, sign) = ([1, 3, 4, 5, 8, 10, 18][round % 7], round % 5 == 0);
        for _ in 0..below(3000) {
            let length = if below(300) == 0 { digits } else { 1 + below(digits.max(2) - 1) };
            let magnitude = below(10_usize.pow(length as u32)) as i64;
            let value = if sign && below(2) == 0 { -magnitude } else { magnitude };
            written.push(value);
            text += &value.to_string();
            text += [" ", " ", "\n", "\r\n", "\r", "\t", " \n\n ", "\n\r"][below(8)];
        }
        let (found, _, line_ends) = assert_backends_agree(text.as_bytes(), &mut values).unwrap();
        assert!(found.iter().map(|&(value, _)| value).eq(written));
        assert_eq!(line_ends, text.replace("\r\n", "\n").matches(['\r', '\n']).count() as u64);
    }
}
