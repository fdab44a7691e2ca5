"""The data that `run_drop.py` reads, and how its questions are counted."""

import json
import logging
import zipfile
from unittest import mock

import datasets
import pytest
from test_training import (
    QUESTIONS,
    assert_same_weights,
    elections,
    evaluate,
    read_answers,
    read_json,
    read_results,
    run,
    train,
    write_json,
)

from modeling_ernie.training import features
from modeling_ernie.training.model_card import FLATTENED_NOTICE


def hub_rows(validators=1):
    """With several validators, their answers run together as in the Hub's validation split."""
    return datasets.Dataset.from_list(
        [
            {
                "section_id": name,
                "query_id": pair["query_id"],
                "passage": passage["passage"],
                "question": pair["question"],
                "answers_spans": {
                    "spans": (pair["answer"].get("spans") or [pair["answer"]["number"]]) * validators,
                    "types": ["span" if "spans" in pair["answer"] else "number"] * validators,
                },
            }
            for name, passage in elections().items()
            for pair in passage["qa_pairs"]
        ]
    )


def assert_not_called_official(output, log):
    assert read_results(output)["validation"]["official"] is False
    assert FLATTENED_NOTICE in (output / "README.md").read_text() and FLATTENED_NOTICE in log


def test_the_zip_supplies_both_splits(tiny_encoder, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "drop_dataset.zip", "w") as archive:
        archive.writestr("drop_dataset/drop_dataset_train.json", json.dumps(elections()))
        archive.writestr("drop_dataset/drop_dataset_dev.json", json.dumps({"one": elections()["election2"]}))
    results = read_results(train(tiny_encoder, tmp_path / "run", train_file=path, validation_file=None))
    assert (results["train"]["questions"], results["validation"]["count"]) == (QUESTIONS, 3)
    assert results["validation"]["official"]


def test_the_hubs_layout_trains_the_same_model_as_drops(tiny_encoder, tmp_path):
    hub_rows().to_parquet(path := tmp_path / "rows.parquet")
    from_rows = train(tiny_encoder, tmp_path / "rows", train_file=path, validation_file=path)
    assert_same_weights(from_rows, train(tiny_encoder, tmp_path / "drop"))
    assert read_results(from_rows)["validation"]["official"]


def test_squads_layout_trains_with_its_unanswerable_questions(tiny_encoder, tmp_path):
    questions = [
        {"id": "who", "question": "Who carried the town?", "answers": [{"text": "Green", "answer_start": 0}]},
        {"id": "when", "question": "When was the farm opened?", "answers": [], "is_impossible": True},
    ]
    squad = {"data": [{"title": "Town", "paragraphs": [{"context": "Green carried it.", "qas": questions}]}]}
    output = train(tiny_encoder, tmp_path / "run", squad, max_train_steps=30)
    assert read_json(output / "predictions.json") == {"who": ["Green"], "when": ""}
    assert read_results(output)["validation"]["f1"] == 100


def test_a_local_dataset_folder_with_flattened_answers(tiny_encoder, tmp_path, caplog):
    folder = tmp_path / "dataset"
    hub_rows().to_parquet(folder / "train.parquet")
    hub_rows(validators=2).to_parquet(folder / "validation.parquet")
    output = run(tiny_encoder, tmp_path / "run", dataset_name=folder, max_train_steps=1)
    results = read_results(output)
    assert results["train"]["questions"] == results["validation"]["count"] == QUESTIONS
    assert_not_called_official(output, caplog.text)
    assert str(tmp_path) not in (output / "README.md").read_text()


def test_a_file_of_flattened_answers_is_not_called_official(tiny_model, tmp_path, caplog):
    hub_rows(validators=2).to_json(path := tmp_path / "rows.jsonl")
    assert_not_called_official(evaluate(tiny_model, tmp_path / "run", validation_file=path), caplog.text)


def test_the_default_dataset_is_not_called_official(tiny_encoder, tmp_path, caplog):
    splits = {"train": hub_rows(), "validation": hub_rows()}
    with mock.patch.object(datasets, "load_dataset", return_value=splits) as load_dataset:
        output = run(tiny_encoder, tmp_path / "run", max_train_steps=1)
    load_dataset.assert_called_once_with("ucinlp/drop")
    assert_not_called_official(output, caplog.text)


def test_a_dataset_without_a_train_split_is_refused(tiny_encoder, tmp_path):
    hub_rows().to_parquet(tmp_path / "dataset" / "validation.parquet")
    with pytest.raises(SystemExit, match="no train split"):
        run(tiny_encoder, tmp_path / "run", dataset_name=tmp_path / "dataset")


def test_questions_that_share_an_id_are_each_scored(tiny_model, tmp_path):
    passages = elections()
    for passage in passages.values():
        for pair in passage["qa_pairs"]:
            pair["query_id"] = "same"
    repeated = evaluate(tiny_model, tmp_path / "repeated", passages=passages)
    assert read_results(repeated) == read_results(evaluate(tiny_model, tmp_path / "distinct"))
    assert [answer["query_id"] for answer in read_answers(repeated)] == ["same"] * QUESTIONS


def test_an_underivable_question_is_counted_and_scored_but_not_trained_on(tiny_encoder, tmp_path, caplog):
    passages = elections()
    passages["election1"]["qa_pairs"].append({"question": "Who won?", "answer": {"spans": ["Nobody"]}})
    with caplog.at_level(logging.INFO):
        output = train(tiny_encoder, tmp_path / "run", passages, max_train_steps=None, num_train_epochs=2)
    results = read_results(output)
    assert "Training questions: 15, of which 1 have no derivation" in caplog.text
    assert (results["train"]["without_derivation"], results["train"]["questions_seen"]) == (1, 2 * QUESTIONS)
    assert results["validation"]["count"] == QUESTIONS + 1


def test_a_training_set_with_nothing_derivable_is_refused(tiny_model, tmp_path):
    pair = {"question": "Who won?", "answer": {"spans": ["Nobody"]}}
    passages = {"one": {"passage": "Labor won.", "qa_pairs": [pair]}}
    with pytest.raises(SystemExit, match="No training question has an answer"):
        train(tiny_model, tmp_path / "run", passages, replay_ratio=None)
    assert "Nobody" in (tmp_path / "run/not_learnt.jsonl").read_text()
    # Once the rows are mended, the same command runs.
    assert not (train(tiny_model, tmp_path / "run", max_train_steps=1) / "not_learnt.jsonl").exists()


def test_bad_validation_data_stops_the_run_before_it_trains(tiny_encoder, tmp_path):
    path = write_json(tmp_path / "bad.json", {"one": {"qa_pairs": []}})
    with pytest.raises(SystemExit, match="bad.json.*passage"):
        train(tiny_encoder, tmp_path / "run", validation_file=path)
    assert not (tmp_path / "run").exists()


def test_the_sample_limits_count_questions(tiny_encoder, tmp_path):
    results = read_results(train(tiny_encoder, tmp_path / "run", max_train_samples=6, max_eval_samples=3))
    assert (results["train"]["questions"], results["validation"]["count"]) == (6, 3)


def test_features_are_reused_until_the_data_changes(tiny_encoder, tmp_path):
    first, edited = train(tiny_encoder, tmp_path / "first"), elections()
    edited["election0"]["qa_pairs"][0]["answer"]["number"] = "52"
    with mock.patch.object(features, "Deriver", wraps=features.Deriver) as deriver:
        assert_same_weights(train(tiny_encoder, tmp_path / "second"), first)
        assert deriver.call_count == 0
        train(tiny_encoder, tmp_path / "edited", edited)
        assert deriver.call_count == len(edited)
