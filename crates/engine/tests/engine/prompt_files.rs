//! The commands and skills that the loader keeps.

use std::fs;

use hookrig_engine::disabled::Disabled;
use hookrig_engine::target::Target;
use hookrig_files::environment::Places;
use hookrig_files::store::Stored;

#[test]
fn the_command_that_enables_a_plugin_quotes_its_name() {
    let home = tempfile::tempdir().unwrap();
    let environment = [("HOME", home.path()), ("USERPROFILE", home.path())].into_iter().collect();
    let places = Places::new(&environment).unwrap();
    let plugin = home.path().join("my; kit");
    fs::create_dir_all(plugin.join("commands")).unwrap();
    fs::write(plugin.join("commands/now.md"), "It is !`date`").unwrap();
    Disabled::update(&places.state, |it| it.plugins.insert("my; kit".to_owned())).unwrap();

    let configuration = Target::Plugin(plugin).load(&places, home.path());
    let obstacle = configuration.prompt_files[0].obstacle.as_ref().unwrap();
    assert_eq!(obstacle.remedy, "Run `hookrig enable 'my; kit'`");
}
