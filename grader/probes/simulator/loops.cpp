// A branch to a block that a depth-first walk is still inside closes a loop. The loop holds the
// blocks that lead to that branch without passing its head.
#include "loops.hpp"

namespace clkit
{
namespace
{

struct Graph {
    std::unordered_map<ir::Block, std::vector<ir::Block>> sources; // what branches to each block
    std::vector<std::pair<ir::Block, ir::Block>> backward;         // branches, from and to
};

Graph walk(ir::Block entry)
{
    Graph graph;
    graph.sources[entry] = {};
    std::unordered_set<ir::Block> inside = {entry};
    std::vector<std::pair<ir::Block, std::vector<ir::Block>>> path = {
        {entry, ir::successors(entry)}};
    while (!path.empty()) {
        const ir::Block from = path.back().first;
        std::vector<ir::Block> &targets = path.back().second;
        if (targets.empty()) {
            inside.erase(from);
            path.pop_back();
            continue;
        }
        const ir::Block to = targets.back();
        targets.pop_back();
        if (inside.count(to) != 0) {
            graph.backward.emplace_back(from, to);
        } else if (graph.sources.count(to) == 0) {
            inside.insert(to);
            path.emplace_back(to, ir::successors(to));
        }
        graph.sources[to].push_back(from);
    }
    return graph;
}

} // namespace

const Loop *Loops::headed_by(ir::Block block)
{
    if (by_head_.count(block) == 0)
        survey(ir::entry_block(block));
    const Loop &loop = by_head_[block];
    return loop.empty() ? nullptr : &loop;
}

void Loops::survey(ir::Block entry)
{
    const Graph graph = walk(entry);
    for (const auto &known : graph.sources)
        by_head_.try_emplace(known.first);
    for (const auto &[last, head] : graph.backward) {
        Loop &loop = by_head_[head];
        loop.insert(head);
        for (std::vector<ir::Block> waiting = {last}; !waiting.empty();) {
            const ir::Block block = waiting.back();
            waiting.pop_back();
            const std::vector<ir::Block> &sources = graph.sources.at(block);
            if (loop.insert(block).second)
                waiting.insert(waiting.end(), sources.begin(), sources.end());
        }
    }
}

} // namespace clkit
