#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tw::cli {

/// The lines of a text, without their LF or CRLF.
std::vector<std::string> split_lines(std::string_view text);

void append(std::vector<std::string>& words, const std::vector<std::string>& more);
std::string join(const std::vector<std::string>& parts, std::string_view separator);
std::string_view trim(std::string_view text);
bool contains(std::string_view text, std::string_view part);

std::string replace_all(std::string text, std::string_view old_part, std::string_view new_part);

/// Changes only ASCII letters.
std::string lower_case(std::string_view text);

/// The number that a text begins with, after any spaces; 0 if there is none.
int leading_integer(std::string_view text);

/// Joins at most `count` lines, and says how many more there were.
std::string first_lines(std::vector<std::string> lines, std::size_t count);

/// Indents each line that is not empty, and ends the last with a newline.
std::string indent(std::string_view text, int spaces);

/// Breaks long lines between words. Indented lines are code, and stay as they are.
std::string wrap(std::string_view text, std::size_t width = 96);

/// Drops a byte order mark and turns CRLF into LF, so that how a file was saved does not count as an edit.
std::string normalise_newlines(std::string_view text);

/// A whole number such as "1,048,576".
std::string with_commas(double value);

/// "1 error", "2 errors". `plural` is for a noun that takes more than an s.
std::string count_of(std::size_t count, std::string_view noun, std::string_view plural = {});

/// The candidate that the fewest typing mistakes would turn into `word`; empty if none is close.
std::string closest_match(std::string_view word, const std::vector<std::string>& candidates);

/// A short digest that tells versions of a text apart. It is no defence against forgery.
std::string digest(std::string_view text);

}  // namespace tw::cli
