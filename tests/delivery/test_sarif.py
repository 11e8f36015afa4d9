import json
import unittest
from urllib.parse import unquote

import jsonschema
from bench.sources import debian_source
from sample import results, run


class Sarif(unittest.TestCase):
    def test_it_meets_the_schema_and_points_at_the_source(self):
        schema = json.loads(next(debian_source("python-sarif-python-om").rglob("sarif-*2.1.0*.json")).read_text())
        for flags, status in (((), 23), (("--baseline", results()), 0)):
            log = json.loads(run("belay", "report", results(), "--format", "sarif", *flags, status=status))
            jsonschema.validate(log, schema, format_checker=jsonschema.FormatChecker())
        (only,) = log["runs"]
        self.assertGreaterEqual(len(only["results"]), 9)
        for result in only["results"]:
            self.assertEqual(only["tool"]["driver"]["rules"][result["ruleIndex"]]["id"], result["ruleId"])
            self.assertTrue(result["stacks"][0]["frames"] and result["partialFingerprints"])
            place = result["locations"][0]["physicalLocation"]
            uri, region = place["artifactLocation"]["uri"], place["region"]
            self.assertRegex(uri, r"^src/[\w%.]+$")
            line = (results().parent / unquote(uri)).read_text().splitlines()[region["startLine"] - 1]
            if "snippet" in region:
                self.assertEqual(line[region["startColumn"] - 1:region["endColumn"] - 1], region["snippet"]["text"])
