//! Test sets: generating cases, validating inputs, checking outputs, and what a set lacks.

mod catalog;
mod compare;
mod edge_case;
mod error;
mod folder;
mod generate;
mod legality;
mod limits;
mod oracle;
mod plan;
mod recipe;
mod shrink;
mod strength;
mod suite;
mod validate;

pub(crate) use compare::{
    CasesAt, CheckFailure, Checked, Difference, FileRole, Findings, Matching, Mistake,
    OutputReader, ReferenceOutput, Ruling, Slip, check,
};
pub(crate) use edge_case::EdgeCase;
pub(crate) use error::{Generated, TestsetError};
pub(crate) use folder::{
    FolderError, Listing, TestFiles, answer_names, find_outputs, find_tests, natural_order,
};
pub(crate) use folder::{answer_folder, is_answer_name, plain_name};
pub(crate) use generate::{Exhaustive, Profile, Series, generate};
pub(crate) use limits::Limits;
pub(crate) use oracle::{Oracle, Solved};
pub(crate) use plan::Plan;
pub(crate) use plan::{ExtraTest, ExtraTests};
pub(crate) use recipe::{Generator, Recipe, Written};
pub(crate) use shrink::{ShrinkOutcome, shrink};
pub(crate) use strength::{FileCoverage, SetStrength, Survivor, TestSet};
pub(crate) use suite::{RunReference, SuiteGroup, SuiteTest, SuiteWriter};
pub(crate) use validate::{Repeats, validate};
