//! A program written against the first release. It uses every item that was public then, and so
//! stops compiling, or fails, if one of them changes. It needs no optional feature.

use std::{
    collections::HashSet,
    fmt::{Debug, Display},
    hash::Hash,
    io,
    num::NonZeroUsize,
    panic::{RefUnwindSafe, UnwindSafe},
};

use knight_moves::{
    Batch, Board, Case, Coordinates, Engine, Error, Fault, Format, Map, ParsePieceError, Piece,
    Refusal, Solver, Square, Summary, distance,
};

fn is_shared<T: Debug + Send + Sync + Unpin + 'static>() {}
fn is_plain<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}
fn is_value<T: Copy + Eq + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe>() {}
fn is_key<T: Copy + Eq + Hash + Display>() {}
fn is_error<T: std::error::Error + Send + Sync + 'static>() {}

#[test]
fn the_types_keep_their_traits() {
    is_value::<(Square, Board, Case, Piece, Engine, Format, Coordinates)>();
    is_plain::<(Map, Solver, Summary, Fault, Refusal, ParsePieceError)>();
    is_shared::<(Batch, Error)>();
    is_key::<Square>();
    is_key::<Board>();
    is_key::<Piece>();
    is_key::<Engine>();
    is_error::<Error>();
    is_error::<Fault>();
    is_error::<Refusal>();
    is_error::<ParsePieceError>();
    assert!(Square::default() < Square { x: 0, y: 1 });
    assert_eq!(Engine::default(), Engine::Auto);
}

#[test]
fn boards_pieces_and_solvers() {
    const CORNER: Square = Square::new(0, 0);
    let board: Board = Board::new(3, 2).unwrap();
    let case: Case = Case::new(board, CORNER, Square::new(2, 1)).unwrap();
    assert_eq!((case.board().sides(), case.start(), case.target().x), (Some((3, 2)), CORNER, 2));
    assert_eq!((distance(&case), HashSet::from([case]).len()), (Some(1), 1));
    assert!(
        Board::PLANE.contains(Square::new(-Board::MAX_SIDE, 0)) && Board::QUADRANT.contains(CORNER)
    );

    assert_eq!(
        [Piece::leaper(2_u32, 1), "horse".parse().ok()],
        [Some(Piece::KNIGHT), Some(Piece::HORSE)]
    );
    assert!(matches!("3,1".parse(), Ok(Piece::CAMEL)));
    assert_eq!("0,0".parse::<Piece>(), "rook".parse::<Piece>());

    let map: Map = Map::new(3_usize, vec![false; 6]).unwrap();
    assert!(
        map.is_free(CORNER)
            && map.board() == board
            && Map::new(Map::MAX_SQUARES, Vec::new()).is_none()
    );
    for engine in [Engine::Auto, Engine::Bfs, Engine::Bidirectional, Engine::Astar] {
        let solver = Solver::on_map(engine, Piece::HORSE, map.clone()).unwrap();
        let mut solver = solver.with_max_memory(Solver::DEFAULT_MAX_MEMORY);
        assert_eq!((solver.distance(&case), solver.map()), (Ok(Some(1)), Some(&map)));
    }
    assert_eq!(Solver::default().distance(&case), Ok(Some(1)));

    let refusal = |result: Result<Solver, Refusal>| result.unwrap_err();
    assert_eq!(
        refusal(Solver::new(Engine::Formula, Piece::ZEBRA)),
        Refusal::NoFormulaForPiece(Piece::ZEBRA)
    );
    assert_eq!(
        refusal(Solver::on_map(Engine::Formula, Piece::KNIGHT, map)),
        Refusal::NoFormulaForMap
    );
    assert_ne!(Refusal::Unbounded(Piece::ZEBRA), Refusal::NotOnMap(board));
    let starved =
        Solver::new(Engine::Bfs, Piece::KNIGHT).unwrap().with_max_memory(1).distance(&case);
    assert!(matches!(
        starved,
        Err(Refusal::TooLarge {
            board: _,
            needed_bytes: 2_u64..,
            limit_bytes: 1_u64,
            has_formula: true,
            ..
        })
    ));
}

#[test]
fn batches_and_their_errors() {
    let formats = [
        Format::SQUARE,
        Format::RECT,
        Format::GRASSHOPPER,
        Format::MARATHON,
        Format::NAKANJ,
        Format::UVA439,
        Format::TRIP,
        Format::CSES,
        Format::PAIRS,
    ];
    for format in formats {
        let name: &'static str = format.name();
        assert_eq!((Format::named(name), format.to_string()), (Some(format), name.to_owned()));
    }
    for coordinates in [Coordinates::FromZero, Coordinates::FromOne, Coordinates::Inclusive] {
        let batch = Batch::default().format(Format::RECT).coordinates(coordinates).no_count(true);
        let mut batch = batch.jobs(NonZeroUsize::MIN).solver(Solver::default()).verify(true);
        let Summary { cases, bytes, format, notes, .. } =
            batch.solve(&b"8 8 1 1 2 3"[..], io::sink()).unwrap();
        assert!(matches!((cases, bytes, format), (1_u64, 11_u64, Format::RECT)));
        assert_eq!(notes, Vec::<String>::new());
    }
    assert!(matches!(Batch::new().solve_file("nowhere", io::sink()), Err(Error::Read(_))));

    let place = |error: Error| match error {
        Error::Read(error) | Error::Write(error) | Error::Threads(error) => {
            panic!("{}", error.kind())
        }
        Error::Input(fault) => (fault.line(), fault.case()),
        Error::Refused { line, case, reason: Refusal::NoFormulaForMap, .. } => (line, Some(case)),
        Error::Disagreement { line, case, details, .. } => {
            (line + details.len() as u64, Some(case))
        }
        _ => (0, None),
    };
    let Err(Error::Input(fault)) = Batch::new().solve(&b"1\n8\n0 0\n9 9\n"[..], io::sink()) else {
        panic!()
    };
    assert!(fault.to_string().contains("\nhelp: "));
    assert_eq!(place(Error::from(fault)), (4, Some(1)));
}
