"""Data sets for XGBoost, LightGBM and CatBoost, which then split only on a bucketizer's cuts.

    bucketizer = gbtkit.Bucketizer.fit(table)
    booster = xgboost.train(params, trainers.xgboost_matrix(table, bucketizer, label=label))
    scores = trainers.predict(booster, new_table, bucketizer)

The model splits on ids, so give it new rows through `predict` or `predict_ids`, and never as raw
values. Each call takes any table that `bucketize` does, with the same options for reading it, and
passes its other keyword arguments to the trainer. A trainer is imported when it is first used.
"""

import sys
import tempfile
import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from gbtkit._bucketizer import Bucketizer
from gbtkit._tables import Reading, Table, is_sparse
from gbtkit._trainer_inputs import Features, Matrix, ids_of

if TYPE_CHECKING:
    import catboost
    import lightgbm
    import xgboost

__all__ = ["catboost_pool", "lightgbm_dataset", "predict", "predict_ids", "xgboost_matrix"]

# What each trainer refuses in a feature's name.
_XGBOOST_FORBIDS = r"[\[\]<]"
_LIGHTGBM_FORBIDS = r'[\s",:\[\]{}]'

_XGBOOST_DEFAULT_MAX_BIN = 256


def xgboost_matrix(
    table: Table,
    bucketizer: Bucketizer,
    *,
    ref: xgboost.QuantileDMatrix | None = None,
    max_threads: int | None = None,
    **options: Any,
) -> xgboost.QuantileDMatrix:
    """A QuantileDMatrix with a bin for each bucket.

    If a feature has over 256 buckets, train with the matrix's `max_bin` among the parameters.

    Args:
        ref: For a validation set, the training matrix that this function made.
        options: For QuantileDMatrix, such as `label`, `weight` and `qid`.
    """
    import xgboost

    features = _features_to_train(bucketizer)
    needed = int(features.num_buckets.max())
    max_bin = options.pop("max_bin", None)
    if ref is not None:
        _check_made_with(bucketizer, ref, "ref")
        max_bin = max_bin or ref.max_bin
    max_bin = max_bin or max(needed, _XGBOOST_DEFAULT_MAX_BIN)
    if max_bin < needed:
        raise ValueError(f"max_bin is {max_bin}, but a feature has {needed} buckets")
    if "missing" in options:
        raise TypeError("the bucketizer decides what is missing: give its specs missing_values")

    shared = {"max_bin": max_bin, "nthread": options.pop("nthread", max_threads)}
    shared |= _xgboost_columns(features)
    if ref is None:
        ref = xgboost.QuantileDMatrix(features.every_id(), **shared)
    ids = _ids(table, bucketizer, _xgboost_unstored(features), max_threads, options)
    if is_sparse(ids) or not find_spec("pandas"):
        data = features.with_nan(ids)
    else:
        import pandas as pd  # XGBoost reads a frame far more quickly than an array.

        data = pd.DataFrame(features.columns_with_nan(ids), copy=False)
    matrix = xgboost.QuantileDMatrix(data, ref=ref, **shared, **options)
    vars(matrix)["bucketizer"] = bucketizer
    return matrix


def lightgbm_dataset(
    table: Table,
    bucketizer: Bucketizer,
    *,
    reference: lightgbm.Dataset | None = None,
    params: dict[str, Any] | None = None,
    max_threads: int | None = None,
    **options: Any,
) -> lightgbm.Dataset:
    """A Dataset with a bin for each bucket. Like any other, it is constructed at its first use.

    Args:
        reference: For a validation set, the training set that this function made. It may be left
            out, as `lightgbm.train` fills it in.
        params: LightGBM's. Those that choose bins, such as `max_bin`, are overridden.
        options: For Dataset, such as `label`, `weight` and `group`.
    """
    import lightgbm

    features = _features_to_train(bucketizer)
    ids = _ids(table, bucketizer, _zeros(features), max_threads, options)
    columns = {
        "feature_name": features.names_without(_LIGHTGBM_FORBIDS),
        "categorical_feature": features.categorical,
    }
    params = ({"num_threads": max_threads} if max_threads else {}) | (params or {})
    if reference is None:
        sample = _lightgbm_sample(features, ids)
        params = {"linear_tree": False} | params | _lightgbm_binning(sample)
        reference = lightgbm.Dataset(sample, params={"verbosity": -1} | params, **columns)
    else:
        _check_made_with(bucketizer, reference, "reference")
        params |= reference.get_params()
    if is_sparse(ids) or not find_spec("pyarrow"):
        data = features.with_nan(ids)
    else:
        import pyarrow as pa  # LightGBM reads its table more quickly than an array.

        data = pa.table(features.columns_with_nan(ids))
    dataset = lightgbm.Dataset(data, reference=reference, params=params, **columns, **options)
    vars(dataset)["bucketizer"] = bucketizer
    return dataset


def catboost_pool(
    table: Table,
    bucketizer: Bucketizer,
    *,
    training: bool,
    max_threads: int | None = None,
    **options: Any,
) -> catboost.Pool:
    """A Pool with a bin for each bucket, and one for missing values.

    Args:
        training: True for the pool to fit, which is quantized, and False for an `eval_set`. It has
            no default, as CatBoost silently mixes up the categories of a quantized `eval_set`.
        options: For Pool, such as `label`, `weight` and `group_id`.
    """
    features = _features_to_train(bucketizer)
    ids = _ids(table, bucketizer, _zeros(features), max_threads, options)
    pool = _raw_pool(features, ids, **{"thread_count": max_threads or -1} | options)
    if training:
        with tempfile.TemporaryDirectory() as folder:
            borders = Path(folder, "borders.tsv")
            borders.write_text("".join(features.catboost_borders()))
            pool.quantize(input_borders=str(borders))
    return pool


def predict(
    model: Any,
    table: Table,
    bucketizer: Bucketizer,
    *,
    max_threads: int | None = None,
    **options: Any,
) -> Any:
    """What the model's own `predict` gives for a table of raw values.

    Args:
        model: A Booster of XGBoost's or LightGBM's, or a model of CatBoost's, that was trained on
            a data set made with this bucketizer.
        max_threads: For bucketizing. The model has its own setting.
        options: For the model's `predict`.
    """
    features = Features.of(bucketizer)
    unstored = _xgboost_unstored(features) if _is(model, "xgboost", "Booster") else _zeros(features)
    ids = _ids(table, bucketizer, unstored, max_threads, options)
    return _predict(model, features, ids, options)


def predict_ids(model: Any, ids: Any, bucketizer: Bucketizer, **options: Any) -> Any:
    """As `predict`, for ids that were made elsewhere, such as in Go or SQL.

    They are an array of rows by features, or a frame or dict with a column named after each
    feature. A number that is not one of its feature's ids is refused.
    """
    features = Features.of(bucketizer)
    return _predict(model, features, features.checked(ids), options)


def _predict(model: Any, features: Features, ids: Matrix, options: dict[str, Any]) -> Any:
    data: Any
    if _is(model, "xgboost", "Booster"):
        import xgboost

        columns = _xgboost_columns(features)
        trained, names = model.feature_names or [], columns["feature_names"]
        data = xgboost.DMatrix(
            features.with_nan(ids), base_margin=options.pop("base_margin", None), **columns
        )
    elif _is(model, "lightgbm", "Booster"):
        trained, names = model.feature_name(), features.names_without(_LIGHTGBM_FORBIDS)
        data = features.with_nan(ids)
    elif _is(model, "catboost", "CatBoost"):
        trained, names = model.feature_names_, list(features.names)
        data = _raw_pool(features, ids, thread_count=options.get("thread_count", -1))
    else:
        raise TypeError(
            f"a {type(model).__name__} is not a Booster of XGBoost's or LightGBM's, "
            "nor a model of CatBoost's"
        )
    if trained != names:
        raise ValueError(f"the model has the features {trained}, but the bucketizer has {names}")
    return model.predict(data, **options)


def _is(model: object, trainer: str, name: str) -> bool:
    return trainer in sys.modules and isinstance(model, getattr(sys.modules[trainer], name))


def _features_to_train(bucketizer: Bucketizer) -> Features:
    features = Features.of(bucketizer)
    for index in np.flatnonzero(features.shares_missing_id)[:1]:
        warnings.warn(
            f"the missing id {features.missing_ids[index]} is also a bucket of "
            f"{features.names[index]!r}, so the trainer will take missing values for that bucket's",
            stacklevel=3,
        )
    return features


def _check_made_with(bucketizer: Bucketizer, training_set: object, name: str) -> None:
    if getattr(training_set, "bucketizer", None) != bucketizer:
        raise ValueError(f"{name} must be a data set that was made with the same bucketizer")


def _ids(
    table: Table,
    bucketizer: Bucketizer,
    unstored_ids: Any,
    max_threads: int | None,
    options: dict[str, Any],
) -> Matrix:
    """Takes the options for reading a table out of `options`, and leaves the trainer's."""
    if "weight_column" in options:
        raise TypeError("give the trainer its weights as an array, with weight=")
    reading = {name: options.pop(name) for name in Reading.__optional_keys__ & options.keys()}
    return ids_of(table, bucketizer, unstored_ids, max_threads, **cast(Reading, reading))


def _zeros(features: Features) -> Any:
    """To LightGBM and CatBoost, an entry that a sparse matrix does not store is 0."""
    return np.zeros_like(features.missing_ids)


def _xgboost_unstored(features: Features) -> Any:
    """To XGBoost it is missing. NaN equals no id, so a shared missing id is always stored."""
    return np.where(features.shares_missing_id, np.nan, features.missing_ids)


def _xgboost_columns(features: Features) -> dict[str, Any]:
    return {
        "feature_names": features.names_without(_XGBOOST_FORBIDS),
        "feature_types": np.where(features.is_categorical, "c", "q").tolist(),
        "enable_categorical": True,
    }


def _lightgbm_sample(features: Features, ids: Matrix) -> Any:
    """The rows that LightGBM chooses its bins from: every id, and NaN."""
    every_id = features.every_id()
    rows = len(every_id) + 1
    # LightGBM stores a feature sparsely if 70% of its sample is one value.
    sample = np.zeros((4 * rows if is_sparse(ids) else rows, every_id.shape[1]), np.float32)
    sample[0], sample[1:rows] = np.nan, every_id
    return sample


def _lightgbm_binning(sample: Any) -> dict[str, Any]:
    """The parameters under which each distinct value of the sample gets a bin."""
    return {
        "bin_construct_sample_cnt": len(sample),
        "enable_bundle": False,
        "feature_pre_filter": False,
        "forcedbins_filename": "",
        "max_bin": len(sample) + 1,
        "max_bin_by_feature": [],
        "min_data_in_bin": 1,
        "use_missing": True,
        "zero_as_missing": False,
    }


def _raw_pool(features: Features, ids: Matrix, **options: Any) -> catboost.Pool:
    import catboost

    return catboost.Pool(
        features.catboost_data(ids),
        feature_names=list(features.names),
        cat_features=features.categorical,
        **options,
    )
