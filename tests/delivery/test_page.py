import os
import shutil
import unittest

from sample import MARKUP, ODD_NAME, OUT, results, run
from selenium import webdriver
from selenium.webdriver.chrome.service import Service
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        run("belay", "report", results(), "-o", OUT / "report.html", status=23)
        options = webdriver.ChromeOptions()
        options.binary_location = shutil.which("chromium")
        for flag in ("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
                     "--disable-background-networking", "--disable-component-update", "--window-size=1280,900"):
            options.add_argument(flag)
        if os.geteuid() == 0:
            options.add_argument("--no-sandbox")
        cls.browser = webdriver.Chrome(service=Service(shutil.which("chromedriver")), options=options)
        cls.addClassCleanup(cls.browser.quit)

    def setUp(self):
        self.browser.get((OUT / "report.html").as_uri())

    def tearDown(self):
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertEqual(self.browser.execute_script("return performance.getEntriesByType('resource').length"), 0)

    def all(self, selector):
        return self.browser.find_elements(By.CSS_SELECTOR, selector)

    def texts(self, selector):
        return [element.text for element in self.all(selector)]

    def search(self, words):
        self.all("input[type=search]")[0].send_keys(words)

    def test_a_finding_has_its_expression_history_and_picture(self):
        self.all(".row")[1].click()
        self.browser.save_screenshot(str(OUT / "findings.png"))
        self.search("histogram")
        self.assertEqual(len(self.all(".row")), 1)
        self.assertEqual(self.texts(".fault mark"), ["histogram[(unsigned char)*text]"])
        self.assertIn("allocated", self.texts(".step")[0])
        block, access = self.all("rect.block")[0].rect, self.all("rect.access")[0].rect
        self.assertGreater(access["x"], block["x"] + block["width"])

    def test_groups_keys_and_links(self):
        self.assertIn("out-of-bounds", self.texts("summary")[0])
        self.all(".row")[0].send_keys(Keys.ARROW_DOWN)
        self.assertEqual(self.all(".row[aria-current]"), [self.all(".row")[1]])
        heading = self.texts("h2")
        self.browser.refresh()
        self.assertEqual(self.texts("h2"), heading)
        self.all("select")[0].send_keys(Keys.ARROW_DOWN)
        self.assertIn("src/double_free.c", "".join(self.texts("summary")))

    def test_source_and_names_stay_text(self):
        self.search("onerror")
        self.assertIn(MARKUP, self.texts("h2")[0])
        self.assertIn(MARKUP, self.texts(".fault mark")[0])
        self.assertIn(ODD_NAME, self.texts("article .place")[0])
        self.assertEqual(self.all("img, .place b"), [])

    def test_heap(self):
        self.all("nav button")[1].click()
        self.browser.save_screenshot(str(OUT / "heap.png"))
        self.assertIn("Peak 381.9 MiB", self.texts("h2")[0])
        self.all(".flame button")[2].click()
        self.assertEqual(self.texts(".flame button"), ["open_session 381.9 MiB"])

    def test_coverage(self):
        self.all("nav button")[2].click()
        self.browser.save_screenshot(str(OUT / "coverage.png"))
        self.search("double_free")
        self.assertEqual(self.texts("h2"), ["src/double_free.c"])
        self.assertEqual(len(self.all(".reached")), 7)
