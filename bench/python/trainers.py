"""From a pandas frame to a trainer's data set, or to its model, with gbtkit's bins or its own."""

import importlib
import os
from typing import Any

import numpy as np
import pandas as pd
from gbtkit import Bucketizer, trainers
from sklearn.metrics import roc_auc_score

from peers.job import Job
from python.frame import times_as_numbers


class Pipeline:
    """One trainer at its defaults, on one thread."""

    def __init__(self, job: Job) -> None:
        self.job, self.name, self.is_ours = job, job["trainer"], job["library"] == "gbtkit"
        self.trainer = importlib.import_module(self.name)
        self.table = pd.read_feather(job["file"])
        self.label = self.table.pop("label").to_numpy()
        if hasattr(os, "sched_setaffinity"):  # CatBoost's `quantize` takes every core that it has.
            os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])

    def data_set(self, table: Any, label: Any) -> Any:
        return self._our_data_set(table, label) if self.is_ours else self._own(table, label)

    def _our_data_set(self, table: Any, label: Any) -> Any:
        self.bucketizer = Bucketizer.fit(table, self.job.count("buckets"), max_threads=1)
        arguments, options = (table, self.bucketizer), {"label": label, "max_threads": 1}
        if self.name == "xgboost":
            return trainers.xgboost_matrix(*arguments, **options)
        if self.name == "lightgbm":
            return trainers.lightgbm_dataset(*arguments, **options).construct()
        return trainers.catboost_pool(*arguments, training=True, **options)

    def _own(self, table: Any, label: Any) -> Any:
        """No trainer takes times, nor text as quickly as pandas' categories."""
        text = list(table.select_dtypes("str"))
        table = times_as_numbers(table).astype(dict.fromkeys(text, "category"))
        self.types = table.dtypes.to_dict()
        if self.name == "xgboost":
            return self.trainer.QuantileDMatrix(table, label, nthread=1)
        if self.name == "lightgbm":
            return self.trainer.Dataset(table, label, params={"num_threads": 1}).construct()
        pool = self.trainer.Pool(table, label, cat_features=text, thread_count=1)
        pool.quantize()
        return pool

    def train(self, data: Any) -> Any:
        rounds = self.job.count("rounds")
        if self.name == "xgboost":
            return self.trainer.train({"objective": "binary:logistic", "nthread": 1}, data, rounds)
        if self.name == "lightgbm":
            return self.trainer.train({"objective": "binary", "num_threads": 1}, data, rounds)
        params = {"loss_function": "Logloss", "thread_count": 1, "allow_writing_files": False}
        return self.trainer.CatBoost(params | {"iterations": rounds}).fit(data, verbose=False)

    def predict(self, model: Any, table: Any) -> Any:
        if self.is_ours:
            return trainers.predict(model, table, self.bucketizer)
        table = times_as_numbers(table)
        if self.name != "catboost":  # It takes text, and would refuse the NaN of an unseen one.
            for name in table.select_dtypes("str"):
                seen = table[name].isin(self.types[name].categories)
                table[name] = table[name].where(seen).astype(self.types[name])
        return model.inplace_predict(table) if self.name == "xgboost" else model.predict(table)


def data_set(job: Job) -> dict[str, object]:
    pipeline = Pipeline(job)
    seconds, _ = job.best_time(lambda: pipeline.data_set(pipeline.table, pipeline.label))
    return {"seconds": seconds, "version": pipeline.trainer.__version__}


def train(job: Job) -> dict[str, object]:
    """Every fifth row is held out, for the AUC."""
    pipeline = Pipeline(job)
    held_out = np.arange(len(pipeline.label)) % 5 == 0
    table, label = pipeline.table[~held_out], pipeline.label[~held_out]
    seconds, model = job.best_time(lambda: pipeline.train(pipeline.data_set(table, label)))
    auc = roc_auc_score(pipeline.label[held_out], pipeline.predict(model, pipeline.table[held_out]))
    return {"seconds": seconds, "version": pipeline.trainer.__version__, "auc": auc}
