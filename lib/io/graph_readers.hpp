#pragma once

#include <variant>

#include "io/molecule_file.hpp"

namespace sparsewalk::detail {

/// A folder, or a `_A.txt` file.
bool is_tu(const std::filesystem::path& path);
bool looks_like_xyz(text_reader file);
bool looks_like_sdf(text_reader file);
/// Whether one of the first rows has the title of the SMILES.
bool has_smiles_title(const table_reader& table, const std::string& title);
/// In the order of their names.
std::vector<std::filesystem::path> xyz_files_in(const std::filesystem::path& folder);

graph_file parse_tu(const std::filesystem::path& path, bool is_directed);
graph_file parse_molecules(const molecule_toolkit& toolkit, const text_reader& file,
                           file_format format, const graph_read_options& options);
/// If a `folder` is listed, `file` is the first of it.
graph_file parse_xyz(text_reader& file, const atom_graph_options& options,
                     const std::vector<std::filesystem::path>& folder = {});

/// A file of molecules with only its layout checked, or else all of a file's graphs.
std::variant<std::unique_ptr<const molecule_file>, graph_file> open_graphs(
    const std::filesystem::path& path, const graph_read_options& options);

}  // namespace sparsewalk::detail
