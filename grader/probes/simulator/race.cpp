// Puts a data race into words.
#include "race.hpp"

namespace clkit
{
namespace
{

using oclgrind::Size3;

const char *id_of(RaceKind kind)
{
    constexpr const char *ids[] = {"race-lost-update", "race-shared-temporary",
                                   "race-between-groups", "race-in-group", "race-wrong-fence"};
    return ids[static_cast<int>(kind)];
}

const char *verb(const Visit &visit)
{
    if (visit.kind == Access::Atomic)
        return "atomically updates";
    return visit.kind == Access::Read ? "reads" : "writes";
}

Size3 group_of(const Launch &launch, const Visit &visit)
{
    return {visit.group, launch.invocation()->getNumGroups()};
}

std::string visitor(const Launch &launch, const Visit &visit)
{
    if (visit.item == Visit::WHOLE_GROUP)
        return "an asynchronous copy";
    const Size3 shape = launch.invocation()->getLocalSize();
    const Size3 offset = launch.invocation()->getGlobalOffset();
    const Size3 group = group_of(launch, visit);
    Size3 id(visit.item, shape);
    for (unsigned axis = 0; axis < 3; axis++)
        id[axis] += group[axis] * shape[axis] + offset[axis];
    return "work-item " + launch.id_text(id);
}

// As "work-item 0 reads x[1] on line 9, and work-item 1 of the same group writes it on line 7".
std::string both_visits(const Launch &launch, const Race &race, const std::string &element)
{
    std::string first = visitor(launch, race.earlier);
    std::string second = visitor(launch, race.later);
    if (race.earlier.group == race.later.group) {
        second += race.later.item == Visit::WHOLE_GROUP ? " by its group" : " of the same group";
    } else {
        first += " of group " + launch.id_text(group_of(launch, race.earlier));
        second += " of group " + launch.id_text(group_of(launch, race.later));
    }
    const bool updates = race.kind == RaceKind::LostUpdate;
    return format("%s %s %s on line %u, and %s %s on line %u", first.c_str(),
                  updates ? "reads and then writes" : verb(race.earlier), element.c_str(),
                  ir::line(race.earlier.instruction), second.c_str(),
                  updates ? "does the same" : format("%s it", verb(race.later)).c_str(),
                  ir::line(race.later.instruction));
}

std::string ending(const Race &race, const Array &array)
{
    switch (race.kind) {
    case RaceKind::LostUpdate:
        return ". Both can read the old value, and then one update is lost.";
    case RaceKind::SharedTemporary:
        return format(", with another value. %s is in local memory, so the whole group shares one "
                      "copy of it.",
                      array.name.c_str());
    case RaceKind::BetweenGroups:
        return ". Groups run in any order, and no barrier reaches across them. That is a data "
               "race.";
    case RaceKind::WrongFence:
        return format(". There is a barrier between them, but it does not fence %s memory. That "
                      "is a data race.",
                      race.is_global ? "global" : "local");
    default:
        return ", with no barrier between them. That is a data race.";
    }
}

} // namespace

RaceFinding explain(const Launch &launch, const Race &race, const Array &array, size_t address)
{
    std::string message = both_visits(launch, race, array.element(address)) + ending(race, array);
    message[0] = static_cast<char>(toupper(message[0]));
    const Place place = {id_of(race.kind), launch.kernel(), ir::line(race.earlier.instruction),
                         ir::line(race.later.instruction)};
    return {race.kind, place, message, array.name};
}

} // namespace clkit
