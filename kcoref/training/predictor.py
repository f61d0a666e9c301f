"""`allennlp predict`: an input line -> an output line."""

import json
from typing import Any

from allennlp.common import JsonDict
from allennlp.data import Instance
from allennlp.predictors import Predictor

from kcoref.corpora import document_from_record
from kcoref.errors import InputError
from kcoref.io.json_lines import bare, json_object
from kcoref.io.own_fields import without_own_fields

_UNREADABLE = "\0error"


@Predictor.register("kcoref")
class CorefPredictor(Predictor):
    """A bad record gives an error record. AllenNLP drops blank lines before they can be counted."""

    _records = 0

    def load_line(self, line: str) -> Any:
        try:
            return json_object(bare(line))
        except InputError as error:
            return {_UNREADABLE: error.cause}

    def dump_line(self, outputs: JsonDict) -> str:
        return json.dumps(outputs) + "\n"

    def predict_json(self, inputs: JsonDict) -> JsonDict:
        self._records += 1
        fields = inputs if isinstance(inputs, dict) else {_UNREADABLE: "not a JSON object"}
        try:
            if _UNREADABLE in fields:
                raise InputError(fields[_UNREADABLE])
            line = self.predict_instance(self._json_to_instance(fields))
        except InputError as error:
            line = {"id": str(self._records), "line": self._records, "error": error.cause}
        return line | ({"id": fields["id"]} if "id" in fields else {})

    def predict_batch_json(self, inputs: list[JsonDict]) -> list[JsonDict]:
        return list(map(self.predict_json, inputs))

    def predict_instance(self, instance: Instance) -> JsonDict:
        return self.predict_batch_instance([instance])[0]

    def predict_batch_instance(self, instances: list[Instance]) -> list[JsonDict]:
        for instance in instances:
            self._dataset_reader.apply_token_indexers(instance)
        return [output["line"] for output in self._model.forward_on_instances(instances)]

    def _json_to_instance(self, json_dict: JsonDict) -> Instance:
        # Labels are left out: a prediction must not depend on them.
        record = {
            key: value for key, value in json_dict.items() if key not in ("clusters", "splits")
        }
        return self._dataset_reader.text_to_instance(
            document_from_record(without_own_fields(record), str(self._records))
        )
