"""PySpark's Discretizer and its model, over the stages in the gbtkit-spark jar.

Import this module before loading a Pipeline that holds one of them.
"""

import json
import sys
from collections.abc import Iterable, Mapping
from typing import Any, Self, cast

import numpy as np
from py4j.java_gateway import JavaClass, JavaObject
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.util import JavaMLReadable, JavaMLReader, JavaMLWritable, _jvm
from pyspark.ml.wrapper import JavaEstimator, JavaModel, JavaParams
from pyspark.sql import is_remote

from gbtkit import _values
from gbtkit._bucketizer import Bucketizer
from gbtkit._features import as_tuple
from gbtkit._values import Time, Unit

__all__ = ["Discretizer", "DiscretizerModel"]

_JAVA_PACKAGE = "io.gbtkit.spark"

# To load a stage, PySpark imports the module that is named as its Java package is.
sys.modules[_JAVA_PACKAGE] = sys.modules[__name__]

type ColumnValues = dict[str, list[Any]]

_TYPE_NAMES = {
    _values.FLOAT32: "float32",
    _values.FLOAT64: "float64",
    _values.INT64: "int64",
    _values.UINT64: "uint64",
}


def _to_saved(value: object) -> str:
    """A value as the Java class ColumnValuesParam saves it."""
    if isinstance(value, str):
        return f"text {value}"
    if isinstance(value, (bytes, bytearray)):
        return f"bytes {value.hex()}"
    kind, unit, number = (_values.MISSING, 0, 0) if value is None else _values.encode(value)
    if kind == _values.MISSING:
        return "missing"
    return f"{_TYPE_NAMES[kind]} {Unit(unit or Unit.NUMBER).name} {json.dumps(number)}"


def _from_saved(saved: str) -> object:
    if saved.startswith("text "):
        return saved.removeprefix("text ")
    match saved.split(" "):
        case ["bytes", digits]:
            return bytes.fromhex(digits)
        case ["float32", _, number]:
            return np.float32(number)
        case ["float64", _, number]:
            return float(number)
        case [_, "NUMBER", number]:
            return int(number)
        case [_, unit, ticks]:
            return Time(int(ticks), Unit[unit]).to_python()
    return None


def _to_column_values(lists: Mapping[str, Iterable[object]]) -> ColumnValues:
    """Converts a parameter. Java's map comes here too, when a stage is loaded."""
    if isinstance(lists, JavaObject):
        saved = json.loads(_java_class("Discretizer")().categories().jsonEncode(lists))
        return {column: list(map(_from_saved, values)) for column, values in saved.items()}
    if not isinstance(lists, Mapping):
        raise TypeError(f"{lists!r} is not a dict from columns to lists of values")
    converted = {column: list(as_tuple(values, column)) for column, values in lists.items()}
    return {column: values for column, values in converted.items() if values}


def _java_class(name: str) -> Any:
    if is_remote():
        raise RuntimeError("gbtkit's stages do not run on Spark Connect")
    found = getattr(_jvm(), f"{_JAVA_PACKAGE}.{name}")
    if isinstance(found, JavaClass):
        return found
    raise ImportError("Spark lacks the jars gbtkit and gbtkit-spark: list both in spark.jars")


def _param(name: str, doc: str, converter: Any = TypeConverters.toString) -> Any:
    return Param(Params._dummy(), name, doc, converter)


class _Reader(JavaMLReader):  # type: ignore[misc]
    @classmethod
    def _load_java_obj(cls, clazz: type) -> Any:
        return _java_class(clazz.__name__)


class _Stage(JavaParams, JavaMLReadable, JavaMLWritable):  # type: ignore[misc]
    """The parameters that the estimator and its model share. Java holds their defaults."""

    inputCol = _param("inputCol", "the column to read")
    outputCol = _param("outputCol", "the column of bucket ids to add")
    inputCols = _param("inputCols", "the columns to read", TypeConverters.toListString)
    outputCols = _param("outputCols", "a column of ids for each", TypeConverters.toListString)
    handleInvalid = _param("handleInvalid", "what a missing value does: error, skip or keep")
    categoricalCols = _param(
        "categoricalCols", "the integer columns that hold categories", TypeConverters.toListString
    )
    categories = _param("categories", "some columns' vocabularies", _to_column_values)
    forcedCuts = _param("forcedCuts", "where some columns' buckets must end", _to_column_values)
    missingValues = _param("missingValues", "what some columns count as missing", _to_column_values)
    minBucketWeight = _param("minBucketWeight", "a bucket's least weight", TypeConverters.toFloat)
    minBucketWeightArray = _param(
        "minBucketWeightArray", "a least weight for each column", TypeConverters.toListFloat
    )

    @classmethod
    def read(cls) -> Any:
        return _Reader(cls)

    def _transfer_params_from_java(self) -> None:
        # PySpark would leave these as Java objects.
        self._setDefault(categoricalCols=[], categories={}, forcedCuts={}, missingValues={})
        self._defaultParamMap.pop(self.outputCol, None)  # It holds the uid, which loading changes.
        super()._transfer_params_from_java()

    def _make_java_param_pair(self, param: Any, value: Any) -> Any:
        if param.typeConverter is _to_column_values:
            lists = _to_column_values(value)
            saved = {column: list(map(_to_saved, values)) for column, values in lists.items()}
            value = self._java_obj.getParam(param.name).jsonDecode(json.dumps(saved))
        return super()._make_java_param_pair(param, value)

    def _with(self, **params: object) -> Self:
        self._set(**params)
        return self

    def getInputCol(self) -> str:
        return cast(str, self.getOrDefault(self.inputCol))

    def setInputCol(self, value: str) -> Self:
        return self._with(inputCol=value)

    def getOutputCol(self) -> str:
        return cast(str, self.getOrDefault(self.outputCol))

    def setOutputCol(self, value: str) -> Self:
        return self._with(outputCol=value)

    def getInputCols(self) -> list[str]:
        return cast(list[str], self.getOrDefault(self.inputCols))

    def setInputCols(self, value: list[str]) -> Self:
        return self._with(inputCols=value)

    def getOutputCols(self) -> list[str]:
        return cast(list[str], self.getOrDefault(self.outputCols))

    def setOutputCols(self, value: list[str]) -> Self:
        return self._with(outputCols=value)

    def getHandleInvalid(self) -> str:
        return cast(str, self.getOrDefault(self.handleInvalid))

    def setHandleInvalid(self, value: str) -> Self:
        return self._with(handleInvalid=value)

    def getCategoricalCols(self) -> list[str]:
        return cast(list[str], self.getOrDefault(self.categoricalCols))

    def getMinBucketWeight(self) -> float:
        return cast(float, self.getOrDefault(self.minBucketWeight))

    def getMinBucketWeightArray(self) -> list[float]:
        return cast(list[float], self.getOrDefault(self.minBucketWeightArray))

    def getCategories(self) -> ColumnValues:
        return cast(ColumnValues, self.getOrDefault(self.categories))

    def getForcedCuts(self) -> ColumnValues:
        return cast(ColumnValues, self.getOrDefault(self.forcedCuts))

    def getMissingValues(self) -> ColumnValues:
        return cast(ColumnValues, self.getOrDefault(self.missingValues))


class Discretizer(_Stage, JavaEstimator):  # type: ignore[misc]
    """Stands in for QuantileDiscretizer and StringIndexer, and reads all columns in one scan.

    Each keyword sets the parameter of its name. `categories`, `forcedCuts` and `missingValues` are
    dicts from columns to lists of numbers, text, bytes or times.
    """

    numBuckets = _param("numBuckets", "the buckets in each column", TypeConverters.toInt)
    numBucketsArray = _param("numBucketsArray", "a count for each column", TypeConverters.toListInt)
    relativeError = _param("relativeError", "the most rank error", TypeConverters.toFloat)
    cutMode = _param("cutMode", "where a cut between floats lies: balanced or observed")
    weightCol = _param("weightCol", "the column of weights")
    exact = _param("exact", "whether buckets depend on the rows alone", TypeConverters.toBoolean)
    aggregationDepth = _param("aggregationDepth", "the merge tree's depth", TypeConverters.toInt)

    def __init__(self, **params: Any) -> None:
        super().__init__()
        self._java_obj = _java_class("Discretizer")(self.uid)
        self._transfer_params_from_java()
        self.setParams(**params)

    def setParams(self, **params: Any) -> Self:
        for name in params.keys() - {param.name for param in self.params}:
            raise TypeError(f"a Discretizer has no parameter {name!r}")
        return self._with(**{name: value for name, value in params.items() if value is not None})

    def _create_model(self, java_model: Any) -> DiscretizerModel:
        return DiscretizerModel(java_model)

    def getNumBuckets(self) -> int:
        return cast(int, self.getOrDefault(self.numBuckets))

    def setNumBuckets(self, value: int) -> Self:
        return self._with(numBuckets=value)

    def getNumBucketsArray(self) -> list[int]:
        return cast(list[int], self.getOrDefault(self.numBucketsArray))

    def setNumBucketsArray(self, value: list[int]) -> Self:
        return self._with(numBucketsArray=value)

    def getRelativeError(self) -> float:
        return cast(float, self.getOrDefault(self.relativeError))

    def setRelativeError(self, value: float) -> Self:
        return self._with(relativeError=value)

    def getCutMode(self) -> str:
        return cast(str, self.getOrDefault(self.cutMode))

    def setCutMode(self, value: str) -> Self:
        return self._with(cutMode=value)

    def getWeightCol(self) -> str:
        return cast(str, self.getOrDefault(self.weightCol))

    def setWeightCol(self, value: str) -> Self:
        return self._with(weightCol=value)

    def getExact(self) -> bool:
        return cast(bool, self.getOrDefault(self.exact))

    def setExact(self, value: bool) -> Self:
        return self._with(exact=value)

    def getAggregationDepth(self) -> int:
        return cast(int, self.getOrDefault(self.aggregationDepth))

    def setAggregationDepth(self, value: int) -> Self:
        return self._with(aggregationDepth=value)

    def setCategoricalCols(self, value: list[str]) -> Self:
        return self._with(categoricalCols=value)

    def setMinBucketWeight(self, value: float) -> Self:
        return self._with(minBucketWeight=value)

    def setMinBucketWeightArray(self, value: list[float]) -> Self:
        return self._with(minBucketWeightArray=value)

    def setCategories(self, column: str, *values: object) -> Self:
        """Replaces one column's list, as the next two do. No values remove it."""
        return self._with(categories=self.getCategories() | {column: list(values)})

    def setForcedCuts(self, column: str, *cuts: object) -> Self:
        return self._with(forcedCuts=self.getForcedCuts() | {column: list(cuts)})

    def setMissingValues(self, column: str, *values: object) -> Self:
        return self._with(missingValues=self.getMissingValues() | {column: list(values)})


class DiscretizerModel(_Stage, JavaModel):  # type: ignore[misc]
    """Turns columns into bucket ids. Its features go with the input columns in order."""

    def __init__(self, java_model: Any = None) -> None:
        super().__init__(java_model)
        if java_model is not None:
            self._transfer_params_from_java()

    @classmethod
    def fromBytes(cls, saved: bytes) -> Self:
        """A model of a bucketizer that was saved in any language. Set its columns next."""
        return cls(_java_class("DiscretizerModel").fromBytes(bytes(memoryview(saved))))

    def toBytes(self) -> bytes:
        return bytes(self._java_obj.toBytes())

    @property
    def bucketizer(self) -> Bucketizer:
        """The same buckets, to inspect, export or serve without Spark."""
        return Bucketizer.load(self.toBytes())

    def describe(self, maxBuckets: int = 0) -> str:
        """A table for a person to review, with at most so many buckets of each column, or all."""
        return self.bucketizer.describe(maxBuckets)
