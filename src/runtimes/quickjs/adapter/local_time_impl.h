/* Converting between UTC and local time, as ECMAScript does it. Times are in milliseconds. */
#ifndef SPQ_LOCAL_TIME_H
#define SPQ_LOCAL_TIME_H

#define SPQ_MS_PER_DAY INT64_C(86400000)
#define SPQ_LAST_TIME INT64_C(8640000000000000)

/* From the fields: a C library may round tm_gmtoff to minutes, and old offsets have seconds. */
int64_t spq_zone_offset(int64_t utc) {
    /* The library cannot give the fields of a local time that lies beyond the last. */
    const int64_t edge = SPQ_LAST_TIME - SPQ_MS_PER_DAY;
    int64_t seconds = floor_div_int64(max_int64(-edge, min_int64(utc, edge)), 1000);
    time_t moment = (time_t)seconds;
    struct tm local;
    if (moment != seconds || localtime_r(&moment, &local) == NULL) {
        return getTimezoneOffset(utc) * INT64_C(-60000);
    }
    const int64_t seconds_per_day = SPQ_MS_PER_DAY / 1000;
    int64_t weekday = math_mod(floor_div_int64(seconds, seconds_per_day) + 4, 7);
    int64_t days_ahead = math_mod(local.tm_wday - weekday + 1, 7) - 1;
    int64_t local_seconds = (local.tm_hour * 60 + local.tm_min) * 60 + local.tm_sec;
    return (days_ahead * seconds_per_day + local_seconds - math_mod(seconds, seconds_per_day)) *
           1000;
}

/*
 * When the clocks change, some local times are skipped and some come twice. Both take the offset
 * from before the change, so the one after it is used only where it alone gives that time.
 */
int64_t spq_zone_offset_at_local(int64_t local) {
    local = max_int64(-SPQ_LAST_TIME, min_int64(local, SPQ_LAST_TIME));
    int64_t before = spq_zone_offset(local - SPQ_MS_PER_DAY);
    int64_t after = spq_zone_offset(local - before);
    return after == before || spq_zone_offset(local - after) != after ? before : after;
}

#endif
