//! The accounts that docs/redis.md tells an operator to make. Servers under test have no more rights.

const MANUAL: &str = include_str!("../../../../docs/redis.md");

/// The password of each. A URL must percent-encode its end.
const PASSWORD: &str = "swordfish/@,";
pub const PASSWORD_IN_URL: &str = "swordfish%2F%40%2C";

/// What follows `ACL SETUSER` in the manual's line for `user`.
pub fn rules_of(user: &str) -> String {
    let mut accounts = MANUAL.lines().filter_map(|line| line.strip_prefix("ACL SETUSER "));
    let rules = accounts.find(|rules| rules.starts_with(&format!("{user} ")));
    rules.expect("the manual has a line for the user").replace("PASSWORD", PASSWORD)
}

/// `url`, with the credentials of the store's account.
pub fn with_account(url: &str) -> String {
    url.replacen("://", &format!("://tasks:{PASSWORD_IN_URL}@"), 1)
}
