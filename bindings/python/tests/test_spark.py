"""PySpark's stages, in one local session. GBTKIT_JARS lists the two jars, with commas."""

import datetime
import os

import numpy as np
import pytest
from gbtkit import Bucketizer
from gbtkit.spark import Discretizer, DiscretizerModel
from pyspark.errors import IllegalArgumentException
from pyspark.ml import Pipeline, PipelineModel
from pyspark.ml.feature import VectorAssembler
from pyspark.ml.tuning import ParamGridBuilder
from pyspark.sql import SparkSession

JUNE = [datetime.date(2013, 6, day) for day in range(1, 7)]
INPUTS = ["delay", "origin", "day"]
OUTPUTS = ["delay_id", "origin_id", "day_id"]
TABLE = {
    "delay": [-5.0, 3.0, 15.0, 40.0, -999.0, None],
    "origin": ["JFK", "LGA", "JFK", "NA", "JFK", "LGA"],
    "day": JUNE,
}
# The third flight is on a cut, and the last two have no delay.
IDS = [[0, 0, 0], [1, 1, 0], [1, 0, 1], [2, 3, 1], [3, 0, 2], [3, 1, 2]]


@pytest.fixture(scope="module")
def spark():
    settings = {
        "spark.jars": os.environ["GBTKIT_JARS"],
        "spark.driver.host": "127.0.0.1",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
        "spark.ui.enabled": "false",
    }
    with SparkSession.builder.master("local[1]").config(map=settings).getOrCreate() as session:
        yield session


@pytest.fixture(scope="module")
def flights(spark):
    return spark.createDataFrame(zip(*TABLE.values()), "delay double, origin string, day date")


def ids_in(frame, columns=OUTPUTS):
    return [list(row) for row in frame.select(columns).collect()]


def params_of(stage):
    return {param.name: value for param, value in stage.extractParamMap().items()}


def test_a_pipeline_fits_saves_and_loads(flights, tmp_path):
    path = str(tmp_path / "model")
    discretizer = Discretizer(
        inputCols=["delay", "origin", "day"],
        outputCols=["delay_id", "origin_id", "day_id"],
        numBuckets=3,
        forcedCuts={"delay": [0, 15]},
        missingValues={"delay": [-999], "origin": ["NA"]},
        handleInvalid="keep",
    )
    assembler = VectorAssembler(inputCols=discretizer.getOutputCols(), outputCol="features")
    pipeline = Pipeline(stages=[discretizer, assembler])
    pipeline.fit(flights).save(path)
    model = PipelineModel.load(path)
    bucketizer = model.stages[0].bucketizer

    assert ids_in(model.transform(flights)) == IDS
    assert bucketizer.bucketize(TABLE).tolist() == IDS
    assert model.stages[0].getMissingValues() == {"delay": [-999], "origin": ["NA"]}
    assert "JFK" in model.stages[0].describe()
    assert "JFK" in repr(model.stages[0])

    pipeline.save(str(tmp_path / "pipeline"))
    loaded = Pipeline.load(str(tmp_path / "pipeline"))
    assert params_of(loaded.getStages()[0]) == params_of(discretizer)
    assert ids_in(loaded.fit(flights).transform(flights)) == IDS


def test_every_java_parameter_is_set_saved_and_read(spark, tmp_path):
    noon = datetime.datetime(2013, 6, 1, 12)
    times = [JUNE[0], noon, noon.replace(tzinfo=datetime.UTC), noon.time(), noon - noon]
    lists = {
        "categories": ["", "a b ", "größe", b"\xff", 7],
        "forcedCuts": [-np.inf, 1e-300, np.float32(0.1), 2**63, *times],
        "missingValues": [-999, None],
    }
    plain = {
        "inputCol": "a",
        "outputCol": "b",
        "inputCols": ["a"],
        "outputCols": ["b"],
        "handleInvalid": "skip",
        "categoricalCols": ["a"],
        "minBucketWeight": 2.0,
        "minBucketWeightArray": [3.0],
        "numBuckets": 4,
        "numBucketsArray": [5],
        "relativeError": 0.25,
        "cutMode": "observed",
        "weightCol": "w",
        "exact": True,
        "aggregationDepth": 6,
    }
    stage = Discretizer()
    assert {param.name() for param in stage._java_obj.params()} == {*lists, *plain}
    assert (stage.getRelativeError(), stage.getCategories()) == (0.0005, {})

    def method(of, verb, name):
        return getattr(of, verb + name[0].upper() + name[1:])

    for name, value in plain.items():
        method(stage, "set", name)(value)
    for name, values in lists.items():
        method(stage, "set", name)("a", *values)
        method(method(stage, "set", name)("gone", 1), "set", name)("gone")
    stage.save(str(tmp_path / "stage"))
    loaded = Discretizer.load(str(tmp_path / "stage"))
    expected = plain | {name: {"a": values} for name, values in lists.items()}
    assert {name: method(loaded, "get", name)() for name in expected} == expected


def test_a_grid_of_parameters_leaves_the_stage_alone(flights):
    stage = Discretizer(inputCol="day", outputCol="id")
    grid = ParamGridBuilder().addGrid(stage.forcedCuts, [{"day": [day]} for day in JUNE[:2]])
    ids = [ids_in(model.transform(flights), "id") for model in stage.fit(flights, grid.build())]
    assert ids == [[[0]] + [[1]] * 5, [[0]] * 2 + [[1]] * 4]
    assert stage.getForcedCuts() == {}


def test_a_bucketizer_fitted_in_python_is_a_model(flights):
    bucketizer = Bucketizer.fit(TABLE, 3)
    model = DiscretizerModel.fromBytes(bucketizer.save()).setInputCols(INPUTS)
    model.setOutputCols(OUTPUTS).setHandleInvalid("keep")
    assert ids_in(model.transform(flights)) == bucketizer.bucketize(TABLE).tolist()


def test_bad_parameters_are_refused(flights):
    with pytest.raises(TypeError, match="no parameter 'numBins'"):
        Discretizer(numBins=3)
    with pytest.raises(TypeError, match="origin must be a list"):
        Discretizer(missingValues={"origin": "NA"})
    with pytest.raises(IllegalArgumentException, match="numBuckets"):
        Discretizer(inputCol="delay", numBuckets=1).fit(flights)
