# SPDX-License-Identifier: ((GPL-2.0 WITH Linux-syscall-note) OR BSD-3-Clause)
---
name: bloomnf
protocol: genetlink
uapi-header: bloomnf.h
doc: |
  Address blocklists behind a Bloom filter. Every operation acts on the
  socket's network namespace and needs CAP_NET_ADMIN in the initial user
  namespace. A request takes effect whole or not at all, and a refusal carries
  its reason in the extended ACK. While the module's parameter "frozen" is set,
  what would change the initial namespace gets EBUSY, and its loads stay staged.

definitions:
  - {type: const, name: max-name-len, value: 63}
  - {type: const, name: max-comment-len, value: 255}
  - {type: const, name: max-lists, value: 256, doc: Lists in a namespace besides allow.}
  - {type: const, name: max-interfaces, value: 16, doc: Interfaces of a list.}
  - {type: const, name: max-ports, value: 32, doc: Ranges of ports of a list.}
  - {type: const, name: max-protected, value: 2048, doc: Prefixes that a list is for or not for.}
  - {type: const, name: min-widen4, value: 8, doc: The shortest prefix to which a list widens.}
  - {type: const, name: min-widen6, value: 16}
  - {type: const, name: max-attachments, value: 256, doc: Attached interfaces in a namespace.}
  - {type: const, name: max-ranges, value: 100000000, doc: Ranges in a load.}
  - {type: const, name: max-added, value: 100000000, doc: Added entries in a list.}
  - {type: const, name: max-batch, value: 262144, doc: Entries in a request.}
  - {type: const, name: max-staged, value: 512, doc: Open loads in a namespace.}
  - {type: const, name: max-watchers, value: 16, doc: Private watchers in a namespace.}
  - {type: const, name: max-timeout-days, value: 36500}
  - {type: const, name: max-fp-target-ppm, value: 500000}
  - {type: const, name: max-autoban-limit, value: 1000000}
  - {type: const, name: max-autoban-window-days, value: 30}
  - type: enum
    name: action
    entries:
      - {name: drop, doc: Drop the packet. The default.}
      - {name: allow, doc: Override every other list.}
      - {name: mark, doc: OR the list's mark into the packet's.}
      - {name: count, doc: Only count the packet.}
  - type: enum
    name: direction
    entries:
      - {name: default, doc: "Both for an allow list, and in for the others."}
      - {name: in, doc: Match the source of what arrives.}
      - {name: out, doc: Match the destination of what is sent or forwarded.}
      - {name: both}
  - type: enum
    name: replies
    entries:
      - {name: drop, doc: Treat replies like other packets. The default.}
      - {name: allow, doc: Match neither replies nor related packets. Starts connection tracking.}
      - name: stateless
        doc: |
          Match only a SYN without ACK, an echo request, and UDP to a port
          below the ephemeral range. Needs no connection tracking.
  - type: enum
    name: mode
    doc: Whether user space should put an XDP program on an attached interface.
    entries:
      - {name: auto, doc: If it can.}
      - {name: xdp, doc: The user has asked for one.}
      - {name: ingress, doc: It should not.}
  - type: enum
    name: answer
    doc: What the filter says of an address.
    entries:
      - {name: "no", doc: It is on no list.}
      - {name: maybe, doc: Its bits are set. Without a match this is a false positive.}
      - {name: wide, doc: "A wide entry lies near, so only the lists can tell."}
  - type: flags
    name: list-part
    doc: What has changed of a list.
    entries:
      - {name: policy, doc: Or the list is new.}
      - {name: loaded}
      - {name: added, doc: Entries that have no record of their own.}
      - {name: gone, doc: The list has been removed.}

attribute-sets:
  - name: bloomnf
    name-prefix: bloomnf-a-
    attributes:
      - {name: pad, type: pad}
      - name: list
        type: string
        doc: A list's name, [A-Za-z0-9][A-Za-z0-9_.-]{0,62}.
        checks: {max-len: 63}
      - name: action
        type: u32
        enum: action
        doc: The list named "allow" accepts no action but allow.
      - name: mark
        type: u32
        doc: Used by the mark action, which needs it to be other than 0.
      - name: interface
        type: string
        multi-attr: true
        doc: |
          The interfaces that the list applies to, by their very names;
          printable ASCII. In a request they and the patterns replace the old
          ones. A reply without either means all interfaces.
      - name: any-interface
        type: flag
        doc: Make the list apply to all interfaces again.
      - name: entry
        type: nest
        nested-attributes: entry
        multi-attr: true
      - name: ranges4
        type: binary
        doc: |
          IPv4 ranges of 8 bytes each: the first and the last address, in
          network order. They ascend, and neither overlap nor touch, from one
          message to the next too. They are packed because a load has millions.
      - name: ranges6
        type: binary
        doc: The same for IPv6, 32 bytes each.
      - {name: created, type: flag, doc: This request made the list.}
      - {name: changed, type: u32, doc: Added entries that came or went.}
      - name: cut
        type: string
        multi-attr: true
        doc: Lists whose loaded part lost addresses.
      - name: address
        type: binary
        doc: 4 or 16 bytes in network order. An IPv4-mapped address is IPv4.
      - {name: blocked, type: flag, doc: Some packet in question would be dropped.}
      - {name: answer, type: u32, enum: answer}
      - name: match
        type: nest
        nested-attributes: match
        multi-attr: true
      - name: within
        type: nest
        nested-attributes: entry
        doc: Show only what overlaps this prefix. Nothing is clipped.
      - {name: load-id, type: u32, doc: Valid only on the socket that began the load.}
      - {name: staged, type: u32, multi-attr: true, doc: The load-id of each list.}
      - {name: hosts4, type: u32, doc: IPv4 ranges of one address that will follow.}
      - {name: spans4, type: u32, doc: Longer IPv4 ranges that will follow.}
      - {name: hosts6, type: u32, doc: IPv6 ranges of one address that will follow.}
      - {name: spans6, type: u32, doc: Longer IPv6 ranges that will follow.}
      - name: age-ms
        type: u64
        doc: |
          Time since the list was loaded; absent if it never was, or has been
          flushed since. In load-begin, the age that the list starts with. If
          that is left out, load-commit takes 0 and restore takes "never".
      - {name: loaded, type: u32, doc: Ranges in the loaded part.}
      - {name: added, type: u32, doc: Added entries.}
      - {name: packets, type: u64, doc: Packets that the list has matched.}
      - {name: bytes, type: u64, doc: Their length from the IP header on.}
      - {name: memory-bytes, type: u64}
      - name: fp-target-ppm
        type: u32
        doc: The false-positive target in millionths, from 1 to max-fp-target-ppm.
      - {name: cursor, type: u64, doc: Where the last watch reply ended.}
      - name: dropped
        type: u64
        doc: |
          Packets dropped so far, sampled or not; for a watcher with a filter,
          those that it has taken. Zero does not reset it.
      - name: sample
        type: nest
        nested-attributes: sample
        multi-attr: true
      - {name: direction, type: u32, enum: direction, doc: A reply leaves the default out.}
      - {name: replies, type: u32, enum: replies, doc: A reply leaves the default out.}
      - name: ports
        type: nest
        nested-attributes: ports
        multi-attr: true
        doc: |
          The destination ports that the list applies to. In a request they
          replace the old ones. A reply without any means all packets.
      - {name: any-port, type: flag, doc: Make the list apply to all packets again.}
      - name: interface-pattern
        type: nest
        nested-attributes: pattern
        multi-attr: true
      - {name: mode, type: u32, enum: mode}
      - {name: attachment, type: nest, nested-attributes: attachment, multi-attr: true}
      - {name: unique-packets, type: u64, doc: Packets that no other list has matched.}
      - {name: hitter, type: nest, nested-attributes: hitter, multi-attr: true}
      - {name: private, type: flag, doc: "Poll a watcher of this socket's own, until it closes."}
      - name: log
        type: u32
        doc: 1 sends matches to netfilter's logger, at a limited rate. A reply leaves 0 out.
      - {name: comment, type: string, doc: For the entries that have none of their own.}
      - {name: comments, type: u32, doc: Added entries that have a comment.}
      - name: revert-ms
        type: u64
        doc: |
          The time left to confirm a change before the module undoes it; 0 is
          refused. A list has one such time, which the latest request sets.
      - name: confirmed
        type: flag
        doc: |
          Dump what there would be if all unconfirmed changes were reverted.
          The counters, memory and numbers of added entries stay as they are.
      - name: since
        type: u64
        doc: |
          A revision from stats. Leave out, where possible, what a dump that
          began after reading it has shown. This implies confirmed. The module
          then forgets earlier changes, so a second such reader gets more.
      - name: same-loaded
        type: flag
        doc: The loaded part, for and not-for have not changed, and are left out.
      - name: only-changes
        type: flag
        doc: |
          Of the added entries, only those that may have changed follow, in
          no order. An expiry and a count of packets are no changes.
      - name: deleted
        type: nest
        nested-attributes: entry
        multi-attr: true
        doc: With only-changes, an entry that is no longer there.
      - {name: even-if-frozen, type: flag, doc: For whoever has set the parameter.}
      - name: owner
        type: string
        doc: |
          Who has loaded the list, with the syntax of a list's name. It means
          nothing to the module, which keeps it until the next load or flush.
      - {name: owner-version, type: u64, doc: The owner's own number for what it loaded.}
      - name: for
        type: nest
        nested-attributes: entry
        multi-attr: true
        doc: |
          The protected addresses that the list applies to: the destination of
          an inbound packet, and the source of an outbound one. In a request,
          these and not-for replace the old ones. In a query, one address.
      - name: not-for
        type: nest
        nested-attributes: entry
        multi-attr: true
        doc: Those that it does not apply to. These win; alone, they leave all others.
      - {name: for-any, type: flag, doc: Make the list apply to all protected addresses again.}
      - name: has-for
        type: flag
        doc: The list has for or not-for, which only list-get and list-show give.
      - name: widen4
        type: u32
        doc: |
          An added IPv4 entry that is narrower stands for the prefix of this
          length around it, short of the host's own networks. 32 turns that off,
          and a reply then leaves it out.
      - {name: widen6, type: u32, doc: Likewise for IPv6 and 128.}
      - name: widened
        type: nest
        nested-attributes: entry
        doc: In a match, the prefix that holds the address because of the entries in it.
      - {name: record, type: nest, nested-attributes: record, multi-attr: true}
      - {name: time-ms, type: u64, doc: "When a change was made, by CLOCK_BOOTTIME."}
      - {name: expiry-ms, type: u64, doc: Of the entry by that clock; for ever if absent.}
      - name: author
        type: string
        doc: The name of the task that made a change, or "revert" for the module itself.
      - {name: login-uid, type: u32, doc: Of that task's session; absent if it has none.}
      - {name: parts, type: u32, enum: list-part}
      - {name: tally, type: flag, doc: "Take no samples, and rank the listed addresses too."}
      - {name: outbound, type: u64, doc: "In a tally, the outbound drops so far; an estimate."}
      - {name: offender, type: nest, nested-attributes: hitter, multi-attr: true}
      - name: autoban
        type: nest
        nested-attributes: rule
        doc: |
          The rule by which the module adds entries to the list itself. In a
          request it replaces the old one, and an empty nest removes that.
  - name: entry
    attributes:
      - {name: pad, type: pad}
      - name: address
        type: binary
        doc: |
          4 or 16 bytes in network order. Host bits are cleared. A prefix
          inside ::ffff:0:0/96 is IPv4.
      - {name: prefix-len, type: u32, doc: The whole address if absent.}
      - name: timeout-ms
        type: u64
        doc: The time left; for ever if absent. 0 is refused.
      - name: comment
        type: string
        doc: Any bytes but 0. It replaces that of an entry in force; an empty one does not.
        checks: {max-len: 255}
      - name: added-at
        type: u64
        doc: |
          Seconds since 1970. If absent, now in add, and else unknown. An entry
          in force keeps its own, as it does its packets.
      - {name: packets, type: u64, doc: "Those that it has matched; in a flood, an estimate."}
  - name: ports
    attributes:
      - {name: protocol, type: u32, doc: "6 for TCP, 17 for UDP or 132 for SCTP."}
      - {name: first, type: u32}
      - {name: last, type: u32, doc: The first if absent.}
  - name: rule
    doc: A source is an IPv4 host or an IPv6 /64.
    attributes:
      - name: limit
        type: u32
        doc: The packets that a source may send in a window, up to max-autoban-limit; 0 by default.
      - name: window-s
        type: u32
        doc: From 1 to max-autoban-window-days with a limit, and else 0 or absent.
      - {name: timeout-s, type: u32, doc: "Of a ban, from 1 to max-timeout-days. Required."}
      - name: max-entries
        type: u32
        doc: Ban no more while the list has this many added entries, from 1 to max-added. Required.
      - name: ports
        type: nest
        nested-attributes: ports
        multi-attr: true
        doc: Count only packets to these. A rule needs ports, a limit or both.
  - name: attachment
    attributes:
      - {name: interface, type: string}
      - {name: mode, type: u32, enum: mode}
      - {name: active, type: flag, doc: "The interface exists, and has the ingress hook."}
      - name: tells-replies
        type: flag
        doc: Lists that allow replies drop there what is no reply.
  - name: pattern
    attributes:
      - {name: name, type: string}
      - {name: wildcard, type: flag, doc: Every interface whose name begins so.}
      - name: negated
        type: flag
        doc: Not there. A list with only such patterns applies everywhere else.
  - name: match
    subset-of: bloomnf
    doc: A list that holds the address, with the range and entries that do.
    attributes:
      - name: list
      - name: action
      - name: mark
      - name: interface
      - name: direction
      - name: replies
      - name: ports
      - name: interface-pattern
      - name: log
      - name: has-for
      - name: widen4
      - name: widen6
      - name: autoban
      - name: widened
      - name: entry
      - name: ranges4
      - name: ranges6
  - name: record
    subset-of: bloomnf
    doc: A change to a list. It has one of entry, deleted and parts.
    attributes:
      - name: pad
      - name: list
      - name: time-ms
      - name: author
      - name: login-uid
      - name: entry
      - name: comment
      - name: expiry-ms
      - name: deleted
      - name: parts
  - name: sample
    doc: A packet that was dropped, or that the watched list matched.
    attributes:
      - {name: address, type: binary, doc: "Its source, or if it was outbound its destination."}
      - {name: interface, type: string}
      - name: list
        type: string
        multi-attr: true
        doc: Up to four lists; the watched one, and those that dropped it.
      - {name: direction, type: u32, enum: direction}
      - {name: action, type: u32, enum: action, doc: "Drop, or else the watched list's."}
      - {name: source, type: binary}
      - {name: destination, type: binary}
      - {name: protocol, type: u32}
      - {name: source-port, type: u32, doc: Absent if the packet shows none.}
      - {name: destination-port, type: u32, doc: Likewise.}
  - name: hitter
    doc: An estimated count of packets.
    attributes:
      - {name: pad, type: pad}
      - {name: address, type: binary, doc: "In top the listed address, in watch the destination."}
      - {name: packets, type: u64}
      - {name: error, type: u64, doc: How far that may be from the true count; 0 if it is exact.}
      - {name: direction, type: u32, enum: direction}
      - {name: host, type: binary, doc: The source of outbound packets.}
      - {name: list, type: string, multi-attr: true, doc: Up to 32 lists that matched them.}
      - {name: protocol, type: u32, doc: "In watch; absent in a destination's total."}
      - {name: port, type: u32, doc: "In watch, the destination port if there is one."}
  - name: stats
    attributes:
      - {name: pad, type: pad}
      - {name: lists, type: u64}
      - {name: entries, type: u64, doc: "Ranges plus added entries, over all lists."}
      - {name: memory-bytes, type: u64, doc: "All memory held for them, with the filter."}
      - {name: packets, type: u64, doc: Packets seen since the first list was made.}
      - {name: dropped, type: u64}
      - {name: exempted, type: u64, doc: "Listed, but of a kind that is never dropped."}
      - {name: wide-lookups, type: u64, doc: Packets for which the filter's answer was wide.}
      - {name: probes, type: u64, doc: Filter probes made for unlisted sources.}
      - {name: false-positives, type: u64, doc: Those of them that said maybe.}
      - {name: fp-target-ppm, type: u64}
      - {name: fp-measured-ppm, type: u64, doc: False positives a probe since the last rebuild.}
      - {name: fp-predicted-ppm, type: u64, doc: The rate that the filter's bits predict.}
      - {name: fill-ppm, type: u64, doc: The share of bits that are set.}
      - {name: filter-bits, type: u64}
      - {name: hashes, type: u64, doc: Bits that stand for a key.}
      - {name: filter-keys, type: u64, doc: Insertions that set a new bit.}
      - {name: stale-keys, type: u64, doc: Keys whose entry has gone.}
      - {name: rebuilds, type: u64, doc: Filters built so far.}
      - {name: rebuild-failures, type: u64, doc: Filters for which there was no memory.}
      - name: generation
        type: u64
        doc: Changes when a list comes or goes, or its policy or loaded part changes.
      - name: searches
        type: u64
        doc: Arrays that an exact look-up searches. Merging lists makes them fewer.
      - {name: dropped-at-xdp, type: u64, doc: A part of dropped.}
      - {name: dropped-at-ingress, type: u64, doc: Likewise.}
      - {name: revision, type: u64, doc: Rises with each request that may change something.}
      - {name: restores, type: u64, doc: How often restore has replaced all lists.}
      - {name: autobans, type: u64, doc: Entries that rules have added.}
      - {name: autobans-refused, type: u64, doc: Offenders for which there was no space.}
      - name: sketch-fill-ppm
        type: u64
        doc: The share of counters that are not 0. This and the next two are the highest of all rules.
      - name: sketch-fp-predicted-ppm
        type: u64
        doc: The chance that a source's first packet pushes out a candidate.
      - name: sketch-fp-measured-ppm
        type: u64
        doc: Candidates that were pushed out with one packet, for each packet counted.

operations:
  list:
    - name: add
      doc: |
        Add entries to a list, "manual" by default, and change its policy in
        the same step. An entry that is there keeps the later expiry.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request:
          attributes: [list, action, mark, interface, any-interface, entry, comment, revert-ms,
                       direction, replies, ports, any-port, interface-pattern, log, load-id,
                       for, not-for, for-any, widen4, widen6, autoban]
        reply: &change-reply
          attributes: [list, action, mark, interface, created, changed,
                       direction, replies, ports, interface-pattern, log, has-for,
                       widen4, widen6, autoban]
    - name: del
      doc: |
        Remove these added entries and cut their addresses out of the loaded
        part; without a list, on every list but allow lists. An absent entry is
        no error, but an absent list is ENOENT.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request:
          attributes: [list, entry, load-id]
        reply:
          attributes: [changed, cut]
    - name: query
      doc: |
        Give the verdict on an address, and the reasons. A direction, an
        interface, one port and one protected address each narrow the packets
        in question.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request:
          attributes: [address, direction, interface, ports, for]
        reply:
          attributes: [address, blocked, answer, match]
    - name: list-get
      doc: Describe one list, or all, allow lists first and then by name.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request: &list-request
          attributes: [list]
        reply: &list-reply
          attributes: [list, action, mark, interface, age-ms, loaded, added,
                       packets, bytes, memory-bytes, unique-packets, comments, revert-ms,
                       owner, owner-version, has-for, for, not-for, widen4, widen6, autoban,
                       direction, replies, ports, interface-pattern, log]
      dump:
        request:
          attributes: [confirmed]
        reply: *list-reply
    - name: list-set
      doc: Change what is named of a list's policy, making the list if need be.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request:
          attributes: [list, action, mark, interface, any-interface, revert-ms,
                       direction, replies, ports, any-port, interface-pattern, log,
                       for, not-for, for-any, widen4, widen6, autoban]
        reply: *change-reply
    - name: list-show
      doc: |
        Dump a list: first what list-get says of it, then in ascending order
        IPv4 ranges, IPv6 ranges and added entries. Unless NLM_F_DUMP_INTR is
        set, the ranges and entries were the list at one moment. In any case the
        dump has the whole loaded part as it was at the start, and every added
        entry that was there throughout. After a restore it goes on with the list
        that was replaced. Older kernels, such as 6.1, cannot give a reason when
        they refuse this dump.
      attribute-set: bloomnf
      flags: [admin-perm]
      dump:
        request:
          attributes: [list, within, confirmed, since]
        reply:
          attributes: [list, action, mark, interface, age-ms, loaded, added,
                       packets, bytes, memory-bytes, unique-packets, comments, revert-ms,
                       owner, owner-version, has-for, for, not-for, widen4, widen6, autoban,
                       direction, replies, ports, interface-pattern, log,
                       ranges4, ranges6, entry, same-loaded, only-changes, deleted]
    - name: list-flush
      doc: Empty both parts of a list. Its policy and counters stay.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request: *list-request
    - name: list-destroy
      doc: Remove a list.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request: *list-request
    - name: load-begin
      doc: |
        Stage a list. Nothing takes effect before load-commit or restore, and
        closing the socket discards it. Counts that are left out are 0.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request:
          attributes: [list, action, mark, interface, any-interface,
                       hosts4, spans4, hosts6, spans6, age-ms, owner, owner-version,
                       direction, replies, ports, any-port, interface-pattern, log,
                       for, not-for, for-any, widen4, widen6, autoban]
        reply:
          attributes: [load-id]
    - name: load-data
      doc: |
        Append to a staged list or batch. Only restore accepts a list that has
        entries, and takes over its counters. If the data is refused, the load
        is discarded.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request:
          attributes: [load-id, ranges4, ranges6, entry, comment, packets, bytes, unique-packets]
    - name: load-commit
      doc: |
        Replace the list's loaded part and change its policy, in one step. This
        ends the load, whether it succeeds or not.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request:
          attributes: [load-id, revert-ms]
        reply: *change-reply
    - name: load-abort
      doc: Discard a staged list.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request:
          attributes: [load-id]
    - name: restore
      doc: |
        Replace all lists with the staged ones, in one step; with none, remove
        all lists. This ends those loads, whether it succeeds or not.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request:
          attributes: [staged, fp-target-ppm, even-if-frozen]
    - name: stats
      doc: Read the statistics, at a cost that does not depend on the entries.
      attribute-set: stats
      flags: [admin-perm]
      do:
        reply:
          attributes: [lists, entries, memory-bytes, packets, dropped, exempted,
                       wide-lookups, probes, false-positives, fp-target-ppm,
                       fp-measured-ppm, fp-predicted-ppm, fill-ppm, filter-bits,
                       hashes, filter-keys, stale-keys, rebuilds,
                       rebuild-failures, generation, searches, dropped-at-xdp,
                       dropped-at-ingress, revision, restores, autobans, autobans-refused,
                       sketch-fill-ppm, sketch-fp-predicted-ppm, sketch-fp-measured-ppm]
    - name: rebuild
      doc: Build a filter of the tightest size, with a new salt, and merge lists now.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request:
          attributes: [fp-target-ppm]
    - name: watch
      doc: |
        Return the samples taken since the cursor (none without one), and have
        the next 16 drops sampled. Sampling stops by itself after those, so a
        watcher polls. Root in a user namespace could join a multicast group.
        A private watcher also reports the destinations of what it has left out
        since the last poll. Its first request may give it a filter: a list,
        whose matches it then takes instead of drops, and a prefix in which one
        end of a packet must lie. Or it may ask for a tally, in which a hitter
        is a port and a direction, and an offender is as a hitter of top.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request:
          attributes: [cursor, private, list, within, tally]
        reply:
          attributes: [cursor, dropped, sample, hitter, outbound, offender]
    - name: attach
      doc: |
        Drop at the ingress hook of the interface of that name, whenever there
        is one. The module only keeps the mode; it attaches no XDP program.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request:
          attributes: [interface, mode, even-if-frozen]
    - name: detach
      doc: Undo attach.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request:
          attributes: [interface, even-if-frozen]
    - name: attachments
      doc: List the attachments.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        reply:
          attributes: [attachment]
    - name: top
      doc: |
        Dump the addresses that a list has matched most, in no order; without a
        list, those of all but allow lists. An outbound address has a count for
        each host. One that changes its place during the dump may come twice.
      attribute-set: bloomnf
      flags: [admin-perm]
      dump:
        request: *list-request
        reply:
          attributes: [hitter]
    - name: zero
      doc: Reset a list's counters and its top; without a list, all of them and the statistics.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request: *list-request
    - name: confirm
      doc: Keep a list's unconfirmed changes. ESRCH if it has none, or has gone.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request: *list-request
    - name: batch-begin
      doc: |
        Stage more entries than a request holds: up to "added" of them, sent with
        load-data. An add or a del with that load-id takes them before its own,
        all in one step, and ends the load whether it succeeds or not.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        request:
          attributes: [added]
        reply:
          attributes: [load-id]
    - name: trail
      doc: |
        Take the oldest records of the audit trail, which the first such request
        starts; ask until none comes. They include unconfirmed changes, but no
        expiries. The cursor is the number of the first, and each counts one.
        If it is not the one expected, records were lost or have been taken.
      attribute-set: bloomnf
      flags: [admin-perm]
      do:
        reply:
          attributes: [cursor, record]
