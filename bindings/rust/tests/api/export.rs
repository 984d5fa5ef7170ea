//! The conformance cases hold the texts themselves.

use gbtkit::{Bucketizer, Column, ErrorCode, Result, SqlDialect};

use crate::assert_refused;

#[test]
fn columns_are_named_and_checked() -> Result<()> {
    let model = Bucketizer::fit(&[Column::text(&["Oslo"]), Column::text(&["A"])], 2)?;
    let ids = model.to_sql_with(SqlDialect::Spark, ["city", "street"])?;
    assert!(ids[1].contains("`street`"));
    assert!(model.to_sql(SqlDialect::Spark)?[1].contains("`x1`"));
    assert_refused(model.to_sql_with(SqlDialect::Spark, ["a"]), ErrorCode::ShapeMismatch, "is 2");
    let with_nul = model.to_sql_with(SqlDialect::Spark, ["a", "\0"]);
    assert_refused(with_nul, ErrorCode::InvalidArgument, "NUL");
    Ok(())
}

#[test]
fn a_file_may_be_empty() -> Result<()> {
    assert_eq!(Bucketizer::fit(&[Column::text(&["Oslo"])], 2)?.to_catboost_borders()?, "");
    Ok(())
}

#[test]
fn given_boundaries_have_no_least_value() -> Result<()> {
    assert_eq!(Bucketizer::new([&[1.0, 2.0]])?.fitted_range(0)?, [None, Some(2.0.into())]);
    Ok(())
}
