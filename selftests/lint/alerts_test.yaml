# SPDX-License-Identifier: GPL-2.0
#
# For "promtool test rules": each alert fires for the host "bad", and none for "good".
rule_files: [../../userspace/monitoring/alerts.yaml]
evaluation_interval: 5m
tests:
  - interval: 5m
    input_series:
      - {series: 'bloomnf_lists{instance="good"}', values: 2x600}
      - {series: 'bloomnf_lists{instance="bad"}', values: 0x600}
      - {series: 'bloomnf_lists{instance="gone"}', values: 2x590 stale}
      - {series: 'node_textfile_mtime_seconds{instance="good",file="/x/bloomnf.prom"}', values: 0+300x600}
      - {series: 'node_textfile_mtime_seconds{instance="good",file="/x/other.prom"}', values: 0x600}
      - {series: 'node_textfile_mtime_seconds{instance="bad",file="/x/bloomnf.prom"}', values: 0x600}
      - {series: 'bloomnf_list_loaded_timestamp_seconds{instance="good",list="feed"}', values: 0+300x600}
      - {series: 'bloomnf_list_loaded_timestamp_seconds{instance="bad",list="feed"}', values: 0x600}
      - {series: 'bloomnf_list_entries{instance="good",list="feed"}', values: 1000x590 600x9}
      - {series: 'bloomnf_list_entries{instance="good",list="bans"}', values: 1000x590 0x9}
      - {series: 'bloomnf_list_entries{instance="bad",list="feed"}', values: 1000x590 400x9}
      - {series: 'bloomnf_dropped_total{instance="good"}', values: 0+300000x600}
      - {series: 'bloomnf_dropped_total{instance="bad"}', values: 0+6000000x600}
      - {series: 'bloomnf_rebuild_failures_total{instance="good"}', values: 0x590 1x9}
      - {series: 'bloomnf_rebuild_failures_total{instance="bad"}', values: 0+1x600}
    promql_expr_test:
      - expr: count by (alertname, instance) (ALERTS{alertstate="firing"})
        eval_time: 50h
        exp_samples:
          - {labels: '{alertname="BloomnfNotFiltering",instance="bad"}', value: 1}
          - {labels: '{alertname="BloomnfNotFiltering",instance="gone"}', value: 1}
          - {labels: '{alertname="BloomnfMetricsStale",instance="bad"}', value: 1}
          - {labels: '{alertname="BloomnfListStale",instance="bad"}', value: 1}
          - {labels: '{alertname="BloomnfListShrank",instance="bad"}', value: 1}
          - {labels: '{alertname="BloomnfFlood",instance="bad"}', value: 1}
          - {labels: '{alertname="BloomnfRebuildFailing",instance="bad"}', value: 1}
