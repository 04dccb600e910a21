#include <cstdio>
#include <tw/layout/algebra.hpp>
#include <tw/layout/print.hpp>

int main() {
  tw::print(tw::coalesce(tw::Layout<tw::Shape<tw::_4, tw::_8>>{}));
  std::puts("");
}
