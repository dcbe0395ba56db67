# SPDX-License-Identifier: GPL-2.0
#
# Prometheus alert rules for "bloomnfctl stats --prometheus". The thresholds are starting points.
groups:
  - name: bloomnf
    rules:
      - alert: BloomnfNotFiltering
        expr: bloomnf_lists == 0 or (max_over_time(bloomnf_lists[1d]) unless bloomnf_lists)
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} has no lists, or no longer reports them"
          description: See "systemctl status bloomnf". A new kernel may lack the module.

      - alert: BloomnfMetricsStale
        expr: time() - node_textfile_mtime_seconds{file=~"(.*/)?bloomnf.prom"} > 600
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "The metrics of {{ $labels.instance }} are over ten minutes old"
          description: Run "bloomnfctl stats" there. It fails if the module is not loaded.

      # Leave out the lists that you load by hand or less often, as in {list!~"office|abroad"}.
      - alert: BloomnfListStale
        expr: time() - bloomnf_list_loaded_timestamp_seconds > 2 * 86400
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "List {{ $labels.list }} on {{ $labels.instance }} has not been loaded for two days"
          description: See "bloomnf-feeds status".

      # Only loaded lists: bans come and go by themselves.
      - alert: BloomnfListShrank
        expr: |
          bloomnf_list_entries < (bloomnf_list_entries offset 6h >= 100) / 2
            and bloomnf_list_loaded_timestamp_seconds offset 6h
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "List {{ $labels.list }} on {{ $labels.instance }} has lost over half of its entries"
          description: See "journalctl -t bloomnfctl".

      - alert: BloomnfFlood
        expr: rate(bloomnf_dropped_total[5m]) > 10000
        for: 5m
        labels: {severity: info}
        annotations:
          summary: "{{ $labels.instance }} drops {{ $value | humanize }} packets a second"
          description: See "bloomnfctl top" and "bloomnfctl watch".

      - alert: BloomnfRebuildFailing
        expr: increase(bloomnf_rebuild_failures_total[15m]) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} has no memory for a new filter"
          description: Verdicts stay exact, but cost more. Free memory, or raise max_memory_mb.
