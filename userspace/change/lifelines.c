// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <netinet/in.h>
#include <stdlib.h>

#include "change/host/links.h"
#include "change/host/resolvers.h"
#include "change/host/tunnel.h"
#include "change/lifelines.h"
#include "cli/program.h"
#include "lib/nat64.h"

#define MAX_NESTED_TUNNELS 4
/* Stands for the port from which this host asks. Linux and IANA both count it as one. */
#define EPHEMERAL_PORT 49152

const char *lifeline_text(enum peer_kind kind)
{
	static const char *const texts[] = {
		[SSH_CLIENT] = "an SSH client that is logged in",
		[OTHER_SSH_CLIENT] = "an SSH client that is logged in",
		[TUNNEL_ENDPOINT] = "the endpoint of a tunnel",
		[GATEWAY] = "a gateway",
		[SUBNET] = "a connected subnet",
		[NETWORK] = "an address or network of this host",
		[RESOLVER] = "a resolver",
		[SERVER] = "a feed's server or proxy",
	};

	return texts[kind];
}

static void add_peer(struct peers *peers, struct peer peer)
{
	/* The module never drops what is looped back. */
	if (peer.ifindex == LOOPBACK_IFINDEX)
		return;
	peer.in.direction = BLOOMNF_DIRECTION_IN;
	peer.out.direction = BLOOMNF_DIRECTION_OUT;
	peers->at = xreallocarray(peers->at, peers->count + 1, sizeof(*peers->at));
	peers->at[peers->count++] = peer;
}

static void add_on_every_link(struct peers *peers, struct peer peer)
{
	struct links links;

	add_peer(peers, peer);
	find_links(&links);
	for (size_t i = 0; i < links.count; i++) {
		peer.ifindex = links.at[i].ifindex;
		add_peer(peers, peer);
	}
	free(links.at);
}

/* Port 0 stands for a packet without ports. */
static struct bloomnf_meta packet_to(uint8_t protocol, uint16_t port, bool is_reply)
{
	return (struct bloomnf_meta){ .port_state = port ? BLOOMNF_HAS_PORT : BLOOMNF_NO_PORT,
				      .protocol = protocol,
				      .port = port,
				      .is_reply = is_reply };
}

static void set_near_end(struct peer *peer, const struct range *ours)
{
	peer->in.near_len = family_bits(ours->family) / 8;
	address_to_bytes(ours->family, ours->first, peer->in.near);
	peer->out.near_len = peer->in.near_len;
	memcpy(peer->out.near, peer->in.near, sizeof(peer->out.near));
}

/* Either end may be the first to send, so neither's packets count as replies. */
static void add_tunnels(struct peers *peers, struct peer peer)
{
	enum peer_kind carried = peer.kind;
	struct endpoint end;

	for (int depth = 0;
	     depth < MAX_NESTED_TUNNELS && find_endpoint(peer.ifindex, &peer.prefix, &end);
	     depth++) {
		peer = (struct peer){
			TUNNEL_ENDPOINT,
			end.address,
			interface_towards(&end.address, NULL, end.mark),
			packet_to(IPPROTO_UDP, end.local_port, false),
			packet_to(IPPROTO_UDP, end.remote_port, false),
			carried,
		};
		add_peer(peers, peer);
	}
}

/* Its packets are taken to arrive where ours leave. With two uplinks, our address decides that.
 * With no route to say where it is, it may be anywhere.
 */
static void add_host(struct peers *peers, struct peer peer, const struct range *ours)
{
	if (ours)
		set_near_end(&peer, ours);
	if (!peer.ifindex && !range_overlaps(&peer.prefix, &link_local))
		peer.ifindex = (ours ? interface_towards(&peer.prefix, ours, 0) : 0) ?:
				       interface_towards(&peer.prefix, NULL, 0);
	if (peer.ifindex) {
		add_peer(peers, peer);
		add_tunnels(peers, peer);
	} else {
		add_on_every_link(peers, peer);
	}
	/* Behind NAT64, it must get past the lists of both families. */
	if (nat64_to_ipv4(peer.prefix, &peer.prefix)) {
		if (peer.ifindex)
			add_peer(peers, peer);
		else
			add_on_every_link(peers, peer);
	}
}

static struct peer server_at(enum peer_kind kind, const struct range *address, uint8_t protocol,
			     uint16_t port)
{
	return (struct peer){ kind, *address, .in = packet_to(protocol, EPHEMERAL_PORT, true),
			      .out = packet_to(protocol, port, false) };
}

void add_server(struct peers *peers, const struct range *address, uint16_t tcp_port)
{
	add_host(peers, server_at(SERVER, address, IPPROTO_TCP, tcp_port), NULL);
}

/* An answer that is too long for UDP is asked for again over TCP. */
static void add_resolver(struct peers *peers, const struct resolver *resolver)
{
	static const uint8_t protocols[] = { IPPROTO_TCP, IPPROTO_UDP };

	for (size_t i = 0; i < (resolver->tls ? 1 : ARRAY_SIZE(protocols)); i++) {
		struct peer peer = server_at(RESOLVER, &resolver->address, protocols[i],
					     resolver->port);

		peer.ifindex = resolver->ifindex;
		add_host(peers, peer, NULL);
	}
}

void add_resolvers(struct peers *peers, bool only_reachable)
{
	struct resolvers resolvers = find_resolvers();

	for (size_t i = 0; i < resolvers.count; i++)
		if (!only_reachable || resolvers.at[i].ifindex ||
		    interface_towards(&resolvers.at[i].address, NULL, 0))
			add_resolver(peers, &resolvers.at[i]);
	free(resolvers.at);
}

/* If tracking starts now, our packets count as replies only from the lower port. */
static void add_client(struct peers *peers, enum peer_kind kind, const struct ssh_session *ssh)
{
	struct peer client = { kind, ssh->client, ssh->ifindex,
			       .in = packet_to(IPPROTO_TCP, ssh->server_port, false),
			       .out = packet_to(IPPROTO_TCP, ssh->client_port,
						ssh->server_port < ssh->client_port) };

	add_host(peers, client, ssh->has_server ? &ssh->server : NULL);
}

void add_ssh_client(struct peers *peers, const struct ssh_session *session)
{
	add_client(peers, SSH_CLIENT, session);
}

static void add_own_client(const struct ssh_session *session, void *peers)
{
	add_ssh_client(peers, session);
}

void add_own_ssh_clients(struct peers *peers)
{
	walk_own_ssh_sessions(add_own_client, peers);
}

static void add_other_client(const struct ssh_session *session, void *peers)
{
	add_client(peers, OTHER_SSH_CLIENT, session);
}

void add_other_ssh_clients(struct peers *peers)
{
	walk_ssh_logins(add_other_client, peers);
}

/* This host must be able to ask its gateway, and a subnet to ask this host. Every list that drops
 * some port drops a hidden one.
 */
static struct peer peer_at(enum peer_kind kind, const struct place *place)
{
	uint8_t port_state = kind == NETWORK ? BLOOMNF_HIDDEN_PORT : BLOOMNF_NO_PORT;

	return (struct peer){ kind, place->prefix, place->ifindex,
			      .in = { .is_reply = kind == GATEWAY, .port_state = port_state },
			      .out = { .is_reply = kind == SUBNET, .port_state = port_state } };
}

void add_places(struct peers *peers, enum peer_kind kind, struct places *places)
{
	for (size_t i = 0; i < places->count; i++)
		add_peer(peers, peer_at(kind, &places->at[i]));
	free(places->at);
}

/* Nearly every gateway is link-local, in a connected subnet, or a neighbour. So where the routes
 * are too many to read, these stand in for the gateways that @networks do not hold.
 */
static int add_possible_gateways(struct peers *peers, const struct places *networks)
{
	struct places neighbours = { 0 };
	struct addrset known = { 0 };
	int err = find_neighbours(&neighbours);

	add_on_every_link(peers, peer_at(GATEWAY, &(struct place){ .prefix = link_local }));
	for (size_t i = 0; i < networks->count; i++)
		or_exit(addrset_add(&known, &networks->at[i].prefix));
	or_exit(addrset_add(&known, &link_local) ?: addrset_normalise(&known));
	for (size_t i = 0; i < neighbours.count; i++)
		if (!addrset_covers(&known, &neighbours.at[i].prefix))
			add_peer(peers, peer_at(GATEWAY, &neighbours.at[i]));
	addrset_free(&known);
	free(neighbours.at);
	return err;
}

int find_lifelines(struct peers *peers)
{
	struct places gateways = { 0 }, networks = { 0 };
	int err = find_own_networks(&networks) ?: find_gateways(&gateways, FEW_ROUTES);

	*peers = (struct peers){ 0 };
	add_own_ssh_clients(peers);
	add_other_ssh_clients(peers);
	add_resolvers(peers, false);
	add_places(peers, GATEWAY, &gateways);
	if (err == -E2BIG)
		err = add_possible_gateways(peers, &networks);
	add_places(peers, NETWORK, &networks);
	return err ? fail("cannot read the routes and addresses: %s", strerror(-err)) : 0;
}

/* A list that names an attached port of the peer's bridge, or its VLAN's parent, meets it too. */
static int walk_early_packets(struct client *client, struct bloomnf_meta meta,
			      const struct link *link, packet_fn *fn, void *arg)
{
	struct attachments attachments;
	int result = client_get_attachments(client, &attachments);

	for (size_t i = 0; !result && i < attachments.count; i++) {
		struct link lower = find_link(if_nametoindex(attachments.at[i].interface));

		meta.interface = lower.name;
		meta.other_interface = link->name;
		meta.is_early = true;
		if (lower.ifindex != link->ifindex && link_leads_to(&lower, link))
			result = fn(&meta, arg);
	}
	return result;
}

/* A network's packets may be for anybody, and a tunnel chooses its own way. */
struct peer with_near_end(const struct peer *peer)
{
	struct peer known = *peer;
	struct range source;

	if (!peer->in.near_len && peer->kind != NETWORK && peer->kind != TUNNEL_ENDPOINT &&
	    source_towards(&peer->prefix, &source))
		set_near_end(&known, &source);
	return known;
}

int walk_packets(struct client *client, const struct peer *peer, packet_fn *fn, void *arg)
{
	struct link link = find_link(peer->ifindex), vrf = { 0 };
	struct peer known = with_near_end(peer);
	struct bloomnf_meta *packets[] = { &known.in, &known.out };
	int result = 0;

	if (!strcmp(link.master_kind, "vrf"))
		vrf = find_link(link.master);
	for (size_t i = 0; !result && i < ARRAY_SIZE(packets); i++) {
		packets[i]->interface = link.name;
		packets[i]->other_interface = vrf.ifindex ? vrf.name : NULL;
		result = fn(packets[i], arg);
	}
	return result ?: walk_early_packets(client, known.in, &link, fn, arg);
}

static int meets_policy(const struct bloomnf_meta *meta, void *policy)
{
	return policy_applies(policy, meta);
}

int policy_cuts_off(struct client *client, const struct bloomnf_policy *policy,
		    const struct peer *peer)
{
	if (policy->action != BLOOMNF_ACTION_DROP)
		return 0;
	return walk_packets(client, peer, meets_policy, (void *)policy);
}
