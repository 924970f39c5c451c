#pragma once

#include <cereal/archives/portable_binary.hpp>

#include "sparsewalk/core/error.hpp"

namespace sparsewalk::detail {

/// Reads cereal's portable binary archive in place, since a model may take gigabytes. cereal's own
/// reader would take any byte as a `bool`, and allocate whatever size it is told.
class archive_reader : public cereal::InputArchive<archive_reader, cereal::AllowEmptyClassElision> {
 public:
  explicit archive_reader(std::string_view bytes) : InputArchive(this), buffer_(bytes) {}

  template <class Number>
    requires std::is_arithmetic_v<Number>
  friend void load(archive_reader& self, Number& value) {
    if constexpr (std::is_same_v<Number, bool>) {
      std::uint8_t byte = 0;
      self.plain_(byte);
      value = byte != 0;
    } else {
      self.plain_(value);
    }
  }
  template <class Pointer>
  friend void load(archive_reader& self, cereal::BinaryData<Pointer>& values) {
    self.plain_(values);
  }
  template <class Size>
  friend void load(archive_reader& self, cereal::SizeTag<Size>& tag) {
    self.plain_(tag);
    if (std::cmp_greater(tag.size, self.buffer_.in_avail()))
      throw invalid_input("an array of ", tag.size, " elements goes past its end");
  }
  template <class Value>
  friend void load(archive_reader& self, cereal::NameValuePair<Value>& named) {
    self(named.value);
  }

 private:
  struct bytes_buffer : std::streambuf {
    explicit bytes_buffer(std::string_view bytes) {
      char* first = const_cast<char*>(bytes.data());
      setg(first, first, first + bytes.size());
    }
  };

  bytes_buffer buffer_;
  std::istream stream_{&buffer_};
  cereal::PortableBinaryInputArchive plain_{stream_};
};

}  // namespace sparsewalk::detail

template <>
struct cereal::traits::detail::get_output_from_input<sparsewalk::detail::archive_reader> {
  using type = PortableBinaryOutputArchive;
};
