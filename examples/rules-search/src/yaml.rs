//! YAML whose scalars stay as they were typed.

use yaml_rust2::parser::{MarkedEventReceiver, Parser};
use yaml_rust2::scanner::{Marker, TScalarStyle};
use yaml_rust2::{Event, ScanError, Yaml, YamlLoader};

/// The first document. YAML would make 7 of the name `007`, and 31 of the tag `0x1F`.
pub(crate) fn load(text: &str) -> Result<Option<Yaml>, ScanError> {
    // Only this way of loading reports a repeated key.
    YamlLoader::load_from_str(text)?;
    let mut loader = AsTyped(YamlLoader::default());
    Parser::new_from_str(text).load(&mut loader, false)?;
    Ok(loader.0.documents().first().cloned())
}

struct AsTyped(YamlLoader);

impl MarkedEventReceiver for AsTyped {
    fn on_event(&mut self, mut event: Event, marker: Marker) {
        if let Event::Scalar(text, style, ..) = &mut event
            && !Yaml::from_str(text).is_null()
        {
            *style = TScalarStyle::SingleQuoted;
        }
        self.0.on_event(event, marker);
    }
}
