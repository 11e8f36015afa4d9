#include "tool/symbols/names.h"

#include <gtest/gtest.h>

namespace belay::tool {
namespace {

TEST(Names, KeepOnlyTheQualifiedName) {
  EXPECT_EQ(functionName("_ZN4shop5totalIiEET_PKS1_m"), "shop::total<int>");
  EXPECT_EQ(functionName("_Z5titleB5cxx11v.cold"), "title");
  EXPECT_EQ(functionName("main.llvm.42"), "main");
  EXPECT_EQ(functionName("_Znot_mangled"), "_Znot_mangled");
}

TEST(Names, ShortenLongTemplateArguments) {
  EXPECT_EQ(shortenName("std::__cxx11::list<Order, std::allocator<Order>>::front"), "std::list<...>::front");
  EXPECT_EQ(shortenName("Box<Box<int>>"), "Box<Box<int>>");
}

TEST(Names, TellOperatorsFromBrackets) {
  EXPECT_EQ(shortenName("Handle<a_rather_long_type_name_here>::operator->"), "Handle<...>::operator->");
  EXPECT_EQ(shortenName("operator<<<a_rather_long_type_name_here>"), "operator<<<...>");
}

}  // namespace
}  // namespace belay::tool
