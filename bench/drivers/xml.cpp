// Expat parses a generated catalogue, which arrives in pieces.
#include <algorithm>
#include <cstdio>
#include <cstring>
#include <random>
#include <string>

#include "expat.h"

static std::string catalogue() {
  std::mt19937 random(1);
  const char* const words[] = {"rope",    "harness", "caf\xc3\xa9", "&amp;", "anchor",
                               "&maker;", "pitch",   "&#x41;",      "knot"};
  std::string text = "<?xml version='1.0'?><!DOCTYPE shop [<!ENTITY maker 'North Face Works'>]>\n<shop xmlns='urn:a'>";
  for (int item = 0; item < 20000; ++item) {
    const std::string tag = "kind" + std::to_string(random() % 300);
    text += "\n <" + tag + " id='" + std::to_string(item) + "' xmlns:p='urn:p' p:size=\"" + words[random() % 9] + "\">";
    for (int word = random() % 40; word > 0; --word) (text += words[random() % 9]) += ' ';
    text += item % 7 == 0 ? "<!-- sold out --><![CDATA[a < b]]>" : "<p:price unit='cent'>1200</p:price><stock/>";
    text += "</" + tag + ">";
  }
  return text + "</shop>";
}

static void onElement(void* total, const char* name, const char** attributes) {
  *static_cast<long*>(total) += std::strlen(name);
  for (; *attributes != nullptr; attributes += 2) *static_cast<long*>(total) += attributes[1][0];
}

int main() {
  const std::string text = catalogue();
  long total = 0;
  for (int round = 0; round < 24; ++round) {
    XML_Parser parser = round % 2 == 0 ? XML_ParserCreate(nullptr) : XML_ParserCreateNS(nullptr, '|');
    XML_SetUserData(parser, &total);
    XML_SetStartElementHandler(parser, onElement);
    XML_SetCharacterDataHandler(parser, [](void* sum, const char*, int size) { *static_cast<long*>(sum) += size; });
    for (std::size_t done = 0; done < text.size(); done += 8192) {
      const std::size_t size = std::min<std::size_t>(8192, text.size() - done);
      if (XML_Parse(parser, text.data() + done, size, done + size == text.size()) != XML_STATUS_OK) return 1;
    }
    XML_ParserFree(parser);
  }
  std::printf("%ld\n", total);
}
