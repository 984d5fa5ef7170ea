use std::ffi::CStr;
use std::ptr;

use crate::convert::{c_string, check_length, take_text};
use crate::{Bucketizer, Result};

c_enum! {
    /// A database whose SQL [`Bucketizer::to_sql`] writes.
    pub enum SqlDialect {
        /// DuckDB.
        DuckDb = GBT_SQL_DUCKDB,
        /// PostgreSQL.
        PostgreSql = GBT_SQL_POSTGRESQL,
        /// Spark SQL.
        Spark = GBT_SQL_SPARK,
    }
}

/// A model as text, for people, databases and trainers.
impl Bucketizer {
    /// The whole model as JSON. Every number reads back as the value that it holds.
    pub fn to_json(&self) -> Result<String> {
        // SAFETY: the buffer is ours.
        unsafe { Ok(take_text(fetch!(gbt_bucketizer_to_json(self.handle.get()))?)) }
    }

    /// An expression for each feature's id. Each reads the column that has its feature's name, or
    /// `x0`, `x1` and so on where features have none.
    ///
    /// ```
    /// use gbtkit::{Bucketizer, Column, SqlDialect};
    ///
    /// let model = Bucketizer::fit(&[Column::new(&[31, 45, 22]).name("age")], 255)?;
    /// let ids = model.to_sql(SqlDialect::DuckDb)?;
    /// let query = format!("SELECT {} FROM people", ids.join(", "));
    /// assert!(query.contains(r#""age""#));
    /// # Ok::<(), gbtkit::Error>(())
    /// ```
    pub fn to_sql(&self, dialect: SqlDialect) -> Result<Vec<String>> {
        (0..self.num_features()).map(|feature| self.sql(feature, dialect, None)).collect()
    }

    /// [`to_sql`](Self::to_sql) for these columns, one for each feature. They are quoted for you.
    pub fn to_sql_with(
        &self,
        dialect: SqlDialect,
        columns: impl IntoIterator<Item: AsRef<str>>,
    ) -> Result<Vec<String>> {
        let names = columns.into_iter().map(|column| c_string(column.as_ref(), "the column"));
        let names = names.collect::<Result<Vec<_>>>()?;
        check_length("columns", names.len(), "the number of features", self.num_features())?;
        names.iter().enumerate().map(|(i, name)| self.sql(i, dialect, Some(name))).collect()
    }

    /// The file for LightGBM's `forcedbins_filename`. It has the cuts that `f64` values meet, and
    /// leaves out categorical features.
    pub fn to_lightgbm_bins(&self) -> Result<String> {
        // SAFETY: the buffer is ours.
        unsafe { Ok(take_text(fetch!(gbt_bucketizer_to_lightgbm_bins(self.handle.get()))?)) }
    }

    /// The file for CatBoost's `input_borders`. It has the cuts that `f32` values meet, and leaves
    /// out categorical features.
    pub fn to_catboost_borders(&self) -> Result<String> {
        // SAFETY: the buffer is ours.
        unsafe { Ok(take_text(fetch!(gbt_bucketizer_to_catboost_borders(self.handle.get()))?)) }
    }

    fn sql(&self, feature: usize, dialect: SqlDialect, column: Option<&CStr>) -> Result<String> {
        let (handle, feature, dialect) = (self.handle.get(), feature as i64, dialect as i32);
        let column = column.map_or(ptr::null(), CStr::as_ptr);
        // SAFETY: the column is null or a C string, and the buffer is ours.
        unsafe { Ok(take_text(fetch!(gbt_bucketizer_to_sql(handle, feature, dialect, column))?)) }
    }
}
