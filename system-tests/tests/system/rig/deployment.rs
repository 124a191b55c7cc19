//! A store as it is run in production: with passwords, and with a standby that can take over.

use std::sync::Arc;

use super::{Certificates, Relay, Setup, Valkey, acl, until};

const ADMIN_PASSWORD: &str = "admin";

/// How long a store may be silent before it is taken for dead, in milliseconds. It is short only
/// during a failover, so that a loaded machine causes none.
const PATIENT: &str = "600000";
const HASTY: &str = "1000";

const SLOTS: u16 = 16384;

#[derive(Clone, Copy, PartialEq)]
pub enum Transport {
    Plain,
    Tls,
}

pub struct Deployment {
    /// With the accounts of the manual. The primary, or the only sentinel, is its first host.
    pub url: String,
    /// It has the keys of the server named `fixture`, until a failover.
    pub primary: Valkey,
    pub standby: Valkey,
    topology: Topology,
}

enum Topology {
    Single { address: Relay },
    Sentinel { sentinel: Valkey },
    Cluster { other_primaries: Vec<Valkey> },
}

impl Deployment {
    /// Behind one address, as most managed services are.
    pub fn single(transport: Transport) -> Self {
        let setup = setup(transport);
        let (primary, standby) = replicated_pair(&setup);
        let address = Relay::to(&primary);
        let url = url(&setup, "", &format!("127.0.0.1:{}?", address.port()));
        Self { url, primary, standby, topology: Topology::Single { address } }
    }

    /// The sentinel calls the primary `jobs`.
    pub fn sentinel(transport: Transport) -> Self {
        let setup = setup(transport);
        let (primary, standby) = replicated_pair(&setup);
        let lines = vec![
            format!("sentinel monitor jobs 127.0.0.1 {} 1", primary.port()),
            format!("sentinel auth-pass jobs {ADMIN_PASSWORD}"),
            format!("sentinel down-after-milliseconds jobs {PATIENT}"),
            "sentinel failover-timeout jobs 5000".to_owned(),
        ];
        let sentinel = Valkey::start_with(Setup { is_sentinel: true, lines, ..setup.clone() });
        until("the sentinel to know the standby", || {
            let standbys: Vec<Vec<String>> = sentinel.run(&["SENTINEL", "REPLICAS", "jobs"]);
            standbys.concat().windows(2).any(|field| field == ["master-link-status", "ok"])
        });
        let login =
            format!("sentinel_username=tasks-sentinel&sentinel_password={}", acl::PASSWORD_IN_URL);
        let url = url(&setup, "+sentinel", &format!("{}/jobs?{login}&", sentinel.address()));
        Self { url, primary, standby, topology: Topology::Sentinel { sentinel } }
    }

    /// Three primaries, which is the least that can vote for a standby.
    pub fn cluster(transport: Transport) -> Self {
        let setup = setup(transport)
            .with("cluster-enabled yes")
            .with("cluster-slave-validity-factor 0")
            .with(&format!("cluster-node-timeout {PATIENT}"));
        let mut primaries = Vec::from_iter((0..3).map(|_| Valkey::start_with(setup.clone())));
        let standby = Valkey::start_with(setup.clone());
        let shard_of = |slot: u16| usize::from(slot) * 3 / usize::from(SLOTS);
        for (shard, node) in primaries.iter().enumerate() {
            let slots = (0..SLOTS).filter(|slot| shard_of(*slot) == shard);
            let slots = Vec::from_iter(slots.map(|slot| slot.to_string()));
            let mut words = vec!["CLUSTER", "ADDSLOTS"];
            words.extend(slots.iter().map(String::as_str));
            node.run::<()>(&words);
            node.run::<()>(&["CLUSTER", "SET-CONFIG-EPOCH", &(shard + 1).to_string()]);
        }
        let primary = primaries.remove(shard_of(standby.run(&["CLUSTER", "KEYSLOT", "fixture"])));

        let nodes = [&primary, &standby, &primaries[0], &primaries[1]];
        for (index, node) in nodes.iter().enumerate() {
            for other in &nodes[..index] {
                node.run::<()>(&["CLUSTER", "MEET", "127.0.0.1", &other.port().to_string()]);
            }
        }
        let id: String = primary.run(&["CLUSTER", "MYID"]);
        standby.wait_until_it_says(&["CLUSTER", "NODES"], &id);
        standby.run::<()>(&["CLUSTER", "REPLICATE", &id]);
        standby.wait_until_it_says(&["INFO", "replication"], "master_link_status:up");
        for node in nodes {
            node.wait_until_it_says(&["CLUSTER", "NODES"], &format!("slave {id}"));
            node.wait_until_it_says(&["CLUSTER", "INFO"], "cluster_state:ok");
        }
        let seeds = format!("{},{}?", primary.address(), primaries[0].address());
        let url = url(&setup, "+cluster", &seeds);
        Self { url, primary, standby, topology: Topology::Cluster { other_primaries: primaries } }
    }

    /// The flags of a server that uses it, and whose leases outlast any failover.
    pub fn flags(&self) -> String {
        format!("--lease 600000 --redis {}", self.url)
    }

    pub fn the_sentinel(&self) -> &Valkey {
        let Topology::Sentinel { sentinel } = &self.topology else { panic!("it has no sentinel") };
        sentinel
    }

    pub fn other_primaries(&self) -> &[Valkey] {
        let Topology::Cluster { other_primaries } = &self.topology else { return &[] };
        other_primaries
    }

    /// Waits until the standby has a key that ends in `id`.
    pub fn wait_for_copy_of(&self, id: &str) {
        until("the standby to have a copy", || !self.standby.keys(&format!("*{id}")).is_empty());
    }

    /// Has the standby take over from a primary that has been killed or stopped.
    pub fn fail_over(&self) {
        self.set_patience(HASTY);
        match &self.topology {
            Topology::Single { address } => {
                self.standby.run::<()>(&["REPLICAOF", "NO", "ONE"]);
                address.lead_to(&self.standby);
            }
            Topology::Sentinel { sentinel } => until("the sentinel to name the standby", || {
                let words = ["SENTINEL", "GET-MASTER-ADDR-BY-NAME", "jobs"];
                sentinel.run::<(String, u16)>(&words).1 == self.standby.port()
            }),
            Topology::Cluster { .. } => {
                self.standby.wait_until_it_says(&["INFO", "replication"], "role:master");
            }
        }
        self.set_patience(PATIENT);
    }

    fn set_patience(&self, millis: &str) {
        match &self.topology {
            Topology::Single { .. } => {}
            Topology::Sentinel { sentinel } => {
                sentinel.run::<()>(&["SENTINEL", "SET", "jobs", "down-after-milliseconds", millis]);
            }
            Topology::Cluster { other_primaries } => {
                for node in other_primaries.iter().chain([&self.standby]) {
                    node.set("cluster-node-timeout", millis);
                }
            }
        }
    }
}

fn setup(transport: Transport) -> Setup {
    let certificates = (transport == Transport::Tls).then(|| Arc::new(Certificates::new()));
    Setup { certificates, password: Some(ADMIN_PASSWORD), ..Setup::default() }
}

fn replicated_pair(setup: &Setup) -> (Valkey, Valkey) {
    let primary = Valkey::start_with(setup.clone());
    let standby =
        Valkey::start_with(setup.with(&format!("replicaof 127.0.0.1 {}", primary.port())));
    standby.wait_until_it_says(&["INFO", "replication"], "master_link_status:up");
    (primary, standby)
}

/// `rest` starts with the hosts, and ends where another option can follow.
fn url(setup: &Setup, form: &str, rest: &str) -> String {
    let mut url = format!("{}{form}://{rest}", setup.scheme());
    if let Some(certificates) = &setup.certificates {
        url += &certificates.options(&["ca", "cert", "key"]);
    }
    acl::with_account(url.trim_end_matches(['?', '&']))
}
