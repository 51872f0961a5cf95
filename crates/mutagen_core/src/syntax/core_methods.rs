//! What the methods of Ruby and Rails do. Types are unknown, so a method is known by its name alone.

use std::collections::HashMap;
use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Behaviour {
    ReturnsString,
    ReturnsArray,
    ReturnsHash,
    /// Returns a value of its receiver's kind, so the code around it still runs without it.
    Tidies,
    /// Gives an empty array for an empty one.
    KeepsEmpty,
    /// Without arguments it gives a fresh object, not a part of its receiver.
    ReturnsFresh,
    /// Does nothing but yield each element.
    Walks,
    IgnoresBlockValue,
    /// Only asks whether its block's value is truthy.
    TestsBlockValue,
    MayYieldForever,
    /// Its block is part of a class body rather than code to run later.
    TakesClassBody,
    /// Changes something although it takes no argument and has no `!`.
    Acts,
    /// Changes its receiver although it has no `!`.
    Mutates,
    /// Shows that its receiver is a collection that is filled over time, and not a value that is computed once.
    ChangesEntries,
    /// Changes its receiver's methods.
    DefinesMethods,
    /// Changes a class or the process, whatever its receiver.
    ChangesProcess,
    LoadsCode,
    /// Looks its caller's locals up by name.
    SeesLocals,
    /// Given a string, it runs that among its caller's locals.
    EvaluatesText,
    /// Ruby calls it as a notification, and Ruby's own version does nothing.
    IdleHook,
}

const METHODS: &[(Behaviour, &str)] = &[
    (Behaviour::ReturnsString, "downcase gsub inspect join sprintf strftime strip sub to_s to_str tr upcase"),
    (Behaviour::ReturnsArray, "collect filter_map flat_map keys map sort sort_by split to_a to_ary uniq values"),
    (Behaviour::ReturnsHash, "group_by index_by tally to_h to_hash transform_keys transform_values"),
    (
        Behaviour::Tidies,
        "abs capitalize chomp clamp compact compact_blank distinct downcase flatten lstrip reverse round \
        rstrip sort sort_by squeeze squish strip uniq upcase",
    ),
    (
        Behaviour::KeepsEmpty,
        "collect compact filter filter_map flat_map flatten map reject reverse select sort sort_by to_a \
        uniq",
    ),
    (Behaviour::ReturnsFresh, "+@ all clone deep_dup dup first keys last name new now read to_s values"),
    (Behaviour::Walks, "each each_key each_pair each_value each_with_index reverse_each"),
    (
        Behaviour::IgnoresBlockValue,
        "each each_key each_pair each_value each_with_index each_with_object reverse_each tap times",
    ),
    (
        Behaviour::TestsBlockValue,
        "all? any? count delete_if detect filter find find_all keep_if none? one? partition reject \
        reject! select select!",
    ),
    (Behaviour::MayYieldForever, "cycle loop produce step"),
    (
        Behaviour::TakesClassBody,
        "class_eval class_methods concerning included module_eval prepended refine with_options",
    ),
    (Behaviour::Acts, "call delete destroy gets perform pop run save shift touch"),
    (
        Behaviour::Mutates,
        "<< []= add add? append clear compute compute_if_absent concat delete delete_at delete_if fill \
        insert instance_variable_set keep_if pop prepend push remove_instance_variable replace shift \
        store subtract thread_variable_set unshift update",
    ),
    (Behaviour::ChangesEntries, "<< add concat delete merge! push store unshift"),
    (Behaviour::DefinesMethods, "attr_accessor attr_reader attr_writer define_singleton_method extend include prepend"),
    (
        Behaviour::ChangesProcess,
        "alias_method chdir class_eval class_exec class_variable_set const_set define_method module_eval \
        module_exec remove_class_variable remove_const remove_method srand trap umask undef_method",
    ),
    (Behaviour::LoadsCode, "autoload gem require require_dependency require_relative"),
    (Behaviour::SeesLocals, "binding eval local_variables"),
    (Behaviour::EvaluatesText, "class_eval instance_eval module_eval"),
    (Behaviour::IdleHook, "const_added extended included inherited method_added prepended singleton_method_added"),
];

/// A class, and the method that leaves its instances as they are. So does the function named like the class.
pub const CONVERSIONS: &[(&str, &str)] = &[
    ("Array", "to_a"),
    ("BigDecimal", "to_d"),
    ("Float", "to_f"),
    ("Hash", "to_h"),
    ("Integer", "to_i"),
    ("Rational", "to_r"),
    ("String", "to_s"),
    ("Symbol", "to_sym"),
];

static BY_NAME: LazyLock<HashMap<&str, Vec<Behaviour>>> = LazyLock::new(|| {
    let mut by_name: HashMap<&str, Vec<Behaviour>> = HashMap::new();
    for &(behaviour, names) in METHODS {
        for name in names.split_whitespace() {
            by_name.entry(name).or_default().push(behaviour);
        }
    }
    by_name
});

impl Behaviour {
    pub fn describes(self, method: &str) -> bool {
        BY_NAME.get(method).is_some_and(|behaviours| behaviours.contains(&self))
    }
}
