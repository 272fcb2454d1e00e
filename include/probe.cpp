// Prints the table of layout.h for the game whose headers it is compiled against. It does not
// compile if a field has changed its type, or if a table of host.h has changed its shape.
#include <cstddef>
#include <cstdio>
#include <type_traits>

#define TRACE_LEVEL 0
#include <robot.h>

namespace ours {
#include "host.h"
#include "layout.h"
}

#ifdef GfModInfoWelcomeFuncName
#define SPEED_DREAMS 1
using Callbacks = ours::SpeedDreamsCallbacks;
#else
#define SPEED_DREAMS 0
using Callbacks = ours::TorcsCallbacks;
#endif

static_assert(sizeof(tModInfo) == sizeof(ours::ModuleEntry));
static_assert(offsetof(tModInfo, index) == offsetof(ours::ModuleEntry, slot));
static_assert(offsetof(tRobotItf, rbDrive) == offsetof(Callbacks, drive));
static_assert(offsetof(tRobotItf, index) == offsetof(Callbacks, slot));

template <class Kind, class T> constexpr bool leads_to = false;
template <> constexpr bool leads_to<ours::FlagAt, bool> = true;
template <> constexpr bool leads_to<ours::FloatAt, float> = true;
template <> constexpr bool leads_to<ours::DoubleAt, double> = true;
template <> constexpr bool leads_to<ours::TextAt, char[TEXT_BYTES]> = true;
template <class T> constexpr bool leads_to<ours::PointerAt, T *> = true;
template <class T>
constexpr bool leads_to<ours::IntAt, T> =
    sizeof(T) == sizeof(int) && (std::is_integral_v<T> || std::is_enum_v<T>);

template <class Kind, class Whole, class T> long distance(const Whole &whole, T &member) {
    static_assert(leads_to<Kind, T>, "a field's type is not the one in layout.h");
    return reinterpret_cast<const char *>(&member) - reinterpret_cast<const char *>(&whole);
}

template <class Whole, class Measure> long offset(Measure measure) {
    static Whole whole;
    if constexpr (std::is_invocable_v<Measure, Whole &>)
        return measure(whole);
    else
        return ABSENT;
}

#define PRINT(name, value) std::printf(#name " %ld\n", static_cast<long>(value))
#define SIZE(name, Whole) PRINT(name, sizeof(Whole))
#define OPTIONAL(name, Whole, member)                                        \
    PRINT(name, offset<Whole>([](auto &w) -> decltype((void)w.member, 0L) {  \
              return distance<decltype(ours::Layout::name)>(w, w.member);    \
          }))
#define FIELD(name, Whole, member)            \
    static_assert(sizeof(Whole().member) > 0); \
    OPTIONAL(name, Whole, member)

#ifdef _WIN32
constexpr const char *ABI = sizeof(void *) == 4 ? "win32" : "win64";
#else
constexpr const char *ABI = sizeof(void *) == 4 ? "ilp32" : "lp64";
#endif

int main() {
    std::printf("abi %s\n", ABI);
    PRINT(speed_dreams, SPEED_DREAMS);

    SIZE(track_size, tTrack);
    FIELD(track_name, tTrack, internalname);
#if SPEED_DREAMS
    FIELD(track_author, tTrack, authors);
#else
    FIELD(track_author, tTrack, author);
#endif
    FIELD(track_params, tTrack, params);
    FIELD(track_segments, tTrack, nseg);
    FIELD(track_length, tTrack, length);
    FIELD(track_last_segment, tTrack, seg);
    OPTIONAL(track_rain, tTrack, local.rain);
    OPTIONAL(track_air_pressure, tTrack, local.airpressure);
    OPTIONAL(track_air_temperature, tTrack, local.airtemperature);
    FIELD(pits_kind, tTrack, pits.type);
    FIELD(pits_side, tTrack, pits.side);
    FIELD(pits_box_count, tTrack, pits.nMaxPits);
    FIELD(pits_box_length, tTrack, pits.len);
    FIELD(pits_box_width, tTrack, pits.width);
    FIELD(pits_speed_limit, tTrack, pits.speedLimit);
    FIELD(pits_entry, tTrack, pits.pitEntry);
    FIELD(pits_start, tTrack, pits.pitStart);
    FIELD(pits_end, tTrack, pits.pitEnd);
    FIELD(pits_exit, tTrack, pits.pitExit);
    FIELD(pits_boxes, tTrack, pits.driversPits);

    SIZE(box_size, tTrackOwnPit);
    FIELD(box_segment, tTrackOwnPit, pos.seg);
    FIELD(box_along, tTrackOwnPit, pos.toStart);
    FIELD(box_from_right, tTrackOwnPit, pos.toRight);
    FIELD(box_occupant, tTrackOwnPit, pitCarIndex);

    SIZE(segment_size, tTrackSeg);
    FIELD(segment_name, tTrackSeg, name);
    FIELD(segment_turn, tTrackSeg, type);
    FIELD(segment_style, tTrackSeg, style);
    FIELD(segment_distance, tTrackSeg, lgfromstart);
    FIELD(segment_length, tTrackSeg, length);
    FIELD(segment_radius, tTrackSeg, radius);
    FIELD(segment_arc, tTrackSeg, arc);
    FIELD(segment_heading, tTrackSeg, angle[TR_ZS]);
    FIELD(segment_left_x, tTrackSeg, vertex[TR_SL].x);
    FIELD(segment_left_y, tTrackSeg, vertex[TR_SL].y);
    FIELD(segment_right_x, tTrackSeg, vertex[TR_SR].x);
    FIELD(segment_right_y, tTrackSeg, vertex[TR_SR].y);
    FIELD(segment_right_z, tTrackSeg, vertex[TR_SR].z);
    FIELD(segment_rise, tTrackSeg, Kzl);
    FIELD(segment_banking, tTrackSeg, angle[TR_XS]);
    FIELD(segment_twist, tTrackSeg, Kzw);
    FIELD(segment_width, tTrackSeg, width);
    FIELD(segment_start_width, tTrackSeg, startWidth);
    FIELD(segment_taper, tTrackSeg, Kyl);
    FIELD(segment_height, tTrackSeg, height);
    FIELD(segment_surface, tTrackSeg, surface);
    FIELD(segment_next, tTrackSeg, next);
    FIELD(segment_right_strip, tTrackSeg, side[TR_SIDE_RGT]);
    FIELD(segment_left_strip, tTrackSeg, side[TR_SIDE_LFT]);
    FIELD(segment_right_barrier, tTrackSeg, barrier[TR_SIDE_RGT]);
    FIELD(segment_left_barrier, tTrackSeg, barrier[TR_SIDE_LFT]);

    SIZE(barrier_size, tTrackBarrier);
    FIELD(barrier_surface, tTrackBarrier, surface);

    SIZE(surface_size, tTrackSurface);
    FIELD(surface_name, tTrackSurface, material);
    FIELD(surface_friction, tTrackSurface, kFriction);
    FIELD(surface_rebound, tTrackSurface, kRebound);
    FIELD(surface_rolling_resistance, tTrackSurface, kRollRes);
    FIELD(surface_roughness, tTrackSurface, kRoughness);
    FIELD(surface_wavenumber, tTrackSurface, kRoughWaveLen);
    FIELD(surface_damage, tTrackSurface, kDammage);

    SIZE(race_size, tSituation);
    FIELD(race_car_count, tSituation, raceInfo.ncars);
    FIELD(race_laps, tSituation, raceInfo.totLaps);
    OPTIONAL(race_duration, tSituation, raceInfo.totTime);
    FIELD(race_kind, tSituation, raceInfo.type);
    FIELD(race_damage_limit, tSituation, raceInfo.maxDammage);
    FIELD(race_tick, tSituation, deltaTime);
    FIELD(race_time, tSituation, currentTime);
    FIELD(race_cars, tSituation, cars);

    SIZE(car_size, tCarElt);
    FIELD(car_index, tCarElt, index);
    FIELD(car_driver, tCarElt, info.name);
    FIELD(car_team, tCarElt, info.teamname);
    FIELD(car_model, tCarElt, info.carName);
    FIELD(car_driver_kind, tCarElt, info.driverType);
    FIELD(car_level, tCarElt, info.skillLevel);
    FIELD(car_length, tCarElt, info.dimension.x);
    FIELD(car_width, tCarElt, info.dimension.y);
    FIELD(car_steer_lock, tCarElt, info.steerLock);
    FIELD(car_x, tCarElt, pub.DynGC.pos.x);
    FIELD(car_y, tCarElt, pub.DynGC.pos.y);
    FIELD(car_heading, tCarElt, pub.DynGC.pos.az);
    FIELD(car_forward_speed, tCarElt, pub.DynGC.vel.x);
    FIELD(car_leftward_speed, tCarElt, pub.DynGC.vel.y);
    FIELD(car_yaw_rate, tCarElt, pub.DynGC.vel.az);
    FIELD(car_velocity_x, tCarElt, pub.DynGCg.vel.x);
    FIELD(car_velocity_y, tCarElt, pub.DynGCg.vel.y);
    FIELD(car_segment, tCarElt, pub.trkPos.seg);
    FIELD(car_offset, tCarElt, pub.trkPos.toMiddle);
    FIELD(car_state, tCarElt, pub.state);
    FIELD(car_best_lap, tCarElt, race.bestLapTime);
    FIELD(car_last_lap, tCarElt, race.lastLapTime);
    FIELD(car_lap, tCarElt, race.laps);
    FIELD(car_lap_is_valid, tCarElt, race.commitBestLapTime);
    FIELD(car_laps_left, tCarElt, race.remainingLaps);
    FIELD(car_pit_stops, tCarElt, race.nbPitStops);
    FIELD(car_raced, tCarElt, race.distRaced);
    FIELD(car_distance, tCarElt, race.distFromStartLine);
    FIELD(car_box, tCarElt, race.pit);
    FIELD(car_penalty, tCarElt, race.penaltyList.tqh_first);
    OPTIONAL(car_penalty_time, tCarElt, race.penaltyTime);
    FIELD(car_gear, tCarElt, priv.gear);
    FIELD(car_fuel, tCarElt, priv.fuel);
    FIELD(car_engine_speed, tCarElt, priv.enginerpm);
    OPTIONAL(car_engine_temperature, tCarElt, priv.engineTempWater);
    FIELD(car_rev_limit, tCarElt, priv.enginerpmRedLine);
    FIELD(car_collisions, tCarElt, priv.collision);
    FIELD(car_step_collisions, tCarElt, priv.simcollision);
    FIELD(car_damage, tCarElt, priv.dammage);
    FIELD(car_callbacks, tCarElt, robot);

    SIZE(wheel_size, tWheelState);
    FIELD(wheel_spin, tCarElt, priv.wheel[0].spinVel);
#if SPEED_DREAMS
    FIELD(wheel_condition, tCarElt, priv.wheel[0].condition);
#else
    OPTIONAL(wheel_condition, tCarElt, priv.wheel[0].condition);
#endif
    OPTIONAL(wheel_tread, tCarElt, priv.wheel[0].treadDepth);
    OPTIONAL(wheel_temperature, tCarElt, priv.wheel[0].temp_mid);
    OPTIONAL(wheel_wear, tCarElt, priv.wheel[0].currentWear);
    FIELD(wheel_load, tCarElt, priv.reaction[0]);

    FIELD(control_steer, tCarElt, ctrl.steer);
    FIELD(control_throttle, tCarElt, ctrl.accelCmd);
    FIELD(control_brake, tCarElt, ctrl.brakeCmd);
    FIELD(control_clutch, tCarElt, ctrl.clutchCmd);
    OPTIONAL(control_brake_front_right, tCarElt, ctrl.brakeFrontRightCmd);
    OPTIONAL(control_brake_front_left, tCarElt, ctrl.brakeFrontLeftCmd);
    OPTIONAL(control_brake_rear_right, tCarElt, ctrl.brakeRearRightCmd);
    OPTIONAL(control_brake_rear_left, tCarElt, ctrl.brakeRearLeftCmd);
    OPTIONAL(control_wheel_brakes, tCarElt, ctrl.singleWheelBrakeMode);
    FIELD(control_gear, tCarElt, ctrl.gear);
    FIELD(control_pit_request, tCarElt, ctrl.raceCmd);
    FIELD(service_fuel, tCarElt, pitcmd.fuel);
    FIELD(service_repair, tCarElt, pitcmd.repair);
    FIELD(service_kind, tCarElt, pitcmd.stopType);
    OPTIONAL(service_new_tyres, tCarElt, pitcmd.tireChange);
    OPTIONAL(service_compound, tCarElt, pitcmd.tiresetChange);

#if SPEED_DREAMS
    FIELD(setup_steer_lock, tCarElt, setup.steerLock.value);
#else
    OPTIONAL(setup_steer_lock, tCarElt, pitcmd.setup.steerLock.value);
#endif
    OPTIONAL(setup_last_limit, tCarElt, setup.reqPenalty.max);

    SIZE(penalty_size, tCarPenalty);
    FIELD(penalty_kind, tCarPenalty, penalty);
}
