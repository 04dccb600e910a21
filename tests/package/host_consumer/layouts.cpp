#include <cstdio>
#include <tw/layout/algebra.hpp>
#include <tw/layout/to_string.hpp>

int main() { std::puts(tw::to_string(tw::coalesce(tw::Layout<tw::Shape<tw::_4, tw::_8>>{})).c_str()); }
