// SPDX-License-Identifier: GPL-2.0
#include <errno.h>
#include <netinet/in.h>
#include <stdlib.h>

#include "change/guard/protected.h"
#include "change/host/links.h"
#include "change/host/routes.h"
#include "change/host/ssh.h"
#include "change/host/tunnel.h"
#include "cli/program.h"

#define MAX_NESTED_TUNNELS 4

const char *peer_kind_name(enum peer_kind kind)
{
	static const char *const names[] = {
		[SSH_CLIENT] = "your SSH client",
		[TUNNEL_ENDPOINT] = "the endpoint of your SSH session's tunnel",
		[GATEWAY] = "the default gateway",
		[SUBNET] = "the whole connected subnet",
		[OTHER_SSH_CLIENT] = "an SSH client",
	};

	return names[kind];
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

/* Port 0 stands for a packet without ports. */
static struct bloomnf_meta packet_to(uint8_t protocol, uint16_t port, bool is_reply)
{
	return (struct bloomnf_meta){ .port_state = port ? BLOOMNF_HAS_PORT : BLOOMNF_NO_PORT,
				      .protocol = protocol,
				      .port = port,
				      .is_reply = is_reply };
}

/* Either end may be the first to send, so neither's packets count as replies. */
static void add_tunnels(struct peers *peers, struct peer peer)
{
	struct endpoint end;

	for (int depth = 0;
	     depth < MAX_NESTED_TUNNELS && find_endpoint(peer.ifindex, &peer.prefix, &end);
	     depth++) {
		peer = (struct peer){
			peer.kind == OTHER_SSH_CLIENT ? OTHER_SSH_CLIENT : TUNNEL_ENDPOINT,
			end.address,
			interface_towards(&end.address, NULL, end.mark),
			packet_to(IPPROTO_UDP, end.local_port, false),
			packet_to(IPPROTO_UDP, end.remote_port, false),
		};
		add_peer(peers, peer);
	}
}

/* Its packets are taken to arrive where ours leave. With two uplinks, the source decides that.
 * If tracking starts now, ours count as replies only from the lower port.
 */
static struct peer client_of(const struct ssh_session *ssh, enum peer_kind kind)
{
	struct peer client = {
		kind, ssh->client, ssh->ifindex, packet_to(IPPROTO_TCP, ssh->server_port, false),
		packet_to(IPPROTO_TCP, ssh->client_port, ssh->server_port < ssh->client_port)
	};

	if (!client.ifindex && ssh->has_server)
		client.ifindex = interface_towards(&ssh->client, &ssh->server, 0);
	if (!client.ifindex)
		client.ifindex = interface_towards(&ssh->client, NULL, 0);
	return client;
}

static void add_own_ssh_client(struct peers *peers)
{
	struct ssh_session ssh;
	struct links links;
	struct peer client;

	if (!find_ssh_session(&ssh))
		return;
	client = client_of(&ssh, SSH_CLIENT);
	add_peer(peers, client);
	add_tunnels(peers, client);
	if (client.ifindex)
		return;

	/* With no route to say where the client is, it may be anywhere. */
	find_links(&links);
	for (size_t i = 0; i < links.count; i++) {
		client.ifindex = links.at[i].ifindex;
		add_peer(peers, client);
	}
	free(links.at);
}

static void add_other_client(const struct ssh_session *ssh, void *peers)
{
	struct peer client = client_of(ssh, OTHER_SSH_CLIENT);

	add_peer(peers, client);
	add_tunnels(peers, client);
}

void add_other_ssh_clients(struct peers *peers)
{
	walk_ssh_connections(add_other_client, peers);
}

/* Nearly every gateway is link-local, in a connected subnet, or a neighbour. */
static bool may_touch_a_gateway(touch_fn *touches, const void *change)
{
	struct places near = { 0 };
	bool result = touches(&link_local, change) || find_subnets(&near) || find_neighbours(&near);

	for (size_t i = 0; !result && i < near.count; i++)
		result = touches(&near.at[i].prefix, change);
	free(near.at);
	return result;
}

/* The kernel cannot list default routes alone. */
static int find_touched_gateways(struct places *gateways, touch_fn *touches, const void *change)
{
	int err = find_gateways(gateways, FEW_ROUTES);

	if (err != -E2BIG || !may_touch_a_gateway(touches, change))
		return err == -E2BIG ? 0 : err;
	gateways->count = 0;
	return find_gateways(gateways, SIZE_MAX);
}

/* This host must be able to ask its gateway, and a subnet to ask this host. */
static void add_places(struct peers *peers, enum peer_kind kind, struct places *places)
{
	for (size_t i = 0; i < places->count; i++)
		add_peer(peers, (struct peer){ kind, places->at[i].prefix, places->at[i].ifindex,
					       .in.is_reply = kind == GATEWAY,
					       .out.is_reply = kind == SUBNET });
	free(places->at);
}

int find_protected_peers(struct peers *peers, touch_fn *touches, const void *change)
{
	struct places gateways = { 0 }, subnets = { 0 };
	int err = find_touched_gateways(&gateways, touches, change) ?: find_subnets(&subnets);

	*peers = (struct peers){ 0 };
	add_own_ssh_client(peers);
	add_places(peers, GATEWAY, &gateways);
	add_places(peers, SUBNET, &subnets);
	return err ? fail("cannot read the routes and addresses: %s", strerror(-err)) : 0;
}
