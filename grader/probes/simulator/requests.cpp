// Counts the sectors and bank passes of one request.
#include "requests.hpp"

#include <algorithm>

namespace clkit
{
namespace
{

using Lanes = std::vector<Request::Lane>;

size_t divide_up(size_t count, size_t step)
{
    return (count + step - 1) / step;
}

// The distinct pieces of memory, each of `bytes`, that the lanes touch.
std::vector<size_t> pieces(const Lanes &lanes, size_t bytes)
{
    std::vector<size_t> found;
    for (const Request::Lane &lane : lanes)
        for (size_t at = lane.address / bytes; at * bytes < lane.address + lane.size; at++)
            found.push_back(at);
    std::sort(found.begin(), found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
    return found;
}

Effort passes_together(const Lanes &lanes, unsigned banks)
{
    const std::vector<size_t> words = pieces(lanes, WORD_BYTES);
    std::vector<size_t> depths(banks);
    for (const size_t word : words)
        depths[word % banks]++;
    return {*std::max_element(depths.begin(), depths.end()), divide_up(words.size(), banks)};
}

} // namespace

Effort sectors(const Request &request)
{
    return {pieces(request.lanes, SECTOR_BYTES).size(),
            divide_up(pieces(request.lanes, 1).size(), SECTOR_BYTES)};
}

// A request that one pass cannot serve goes in phases, each of as many lanes as the banks could
// serve at once: 8 lanes of float4 for 32 banks. Only lanes of one phase can conflict.
Effort bank_passes(const Request &request, unsigned banks)
{
    const Effort whole = passes_together(request.lanes, banks);
    if (whole.actual <= 1)
        return whole;
    const size_t words = divide_up(request.lanes.front().size, WORD_BYTES);
    const size_t phase_lanes = std::max<size_t>(banks / words, 1);
    std::map<size_t, Lanes> phases;
    for (const Request::Lane &lane : request.lanes)
        phases[lane.lane / phase_lanes].push_back(lane);
    Effort sum;
    for (const auto &phase : phases) {
        const Effort effort = passes_together(phase.second, banks);
        sum.actual += effort.actual;
        sum.least += effort.least;
    }
    return sum;
}

size_t collisions(const Request &request)
{
    std::set<size_t> addresses;
    for (const Request::Lane &lane : request.lanes)
        addresses.insert(lane.address);
    return request.lanes.size() - addresses.size();
}

} // namespace clkit
