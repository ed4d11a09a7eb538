//! The value of a constant expression, such as `WALK_SPEED * 6.0`. Anything else has none.

const MOST_TOKENS: usize = 64;

/// Whole numbers are kept apart, because `5 / 60` is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Figure {
    pub value: f64,
    pub is_whole: bool,
}

impl Figure {
    pub(super) fn fractional(value: f64) -> Self {
        Self { value, is_whole: false }
    }
}

pub(super) fn evaluate(expression: &str, known: &dyn Fn(&str) -> Option<Figure>) -> Option<Figure> {
    let tokens = tokens_of(expression)?;
    let mut reader = ExpressionReader { tokens: &tokens, known };
    reader.sum().filter(|figure| reader.tokens.is_empty() && figure.value.is_finite())
}

fn tokens_of(expression: &str) -> Option<Vec<&str>> {
    let mut tokens = Vec::new();
    let mut rest = expression.trim_start();
    while let Some(first) = rest.chars().next() {
        let word_length =
            rest.find(|c: char| !c.is_alphanumeric() && c != '_' && c != '.').unwrap_or(rest.len());
        let (token, after) = rest.split_at(word_length.max(first.len_utf8()));
        tokens.push(token);
        rest = after.trim_start();
        if tokens.len() > MOST_TOKENS {
            return None;
        }
    }
    Some(tokens)
}

struct ExpressionReader<'a> {
    tokens: &'a [&'a str],
    known: &'a dyn Fn(&str) -> Option<Figure>,
}

impl<'a> ExpressionReader<'a> {
    fn take(&mut self, wanted: &[&str]) -> Option<&'a str> {
        let (first, rest) = self.tokens.split_first().filter(|(first, _)| wanted.contains(first))?;
        self.tokens = rest;
        Some(first)
    }

    fn sum(&mut self) -> Option<Figure> {
        let mut sum = self.product()?;
        while let Some(sign) = self.take(&["+", "-"]) {
            let term = self.product()?;
            sum.value += if sign == "+" { term.value } else { -term.value };
            sum.is_whole &= term.is_whole;
        }
        Some(sum)
    }

    fn product(&mut self) -> Option<Figure> {
        let mut product = self.factor()?;
        while let Some(sign) = self.take(&["*", "/"]) {
            let factor = self.factor()?;
            let value = if sign == "*" { product.value * factor.value } else { product.value / factor.value };
            product.is_whole &= factor.is_whole;
            product.value = if product.is_whole { value.trunc() } else { value };
        }
        Some(product)
    }

    fn factor(&mut self) -> Option<Figure> {
        let (token, rest) = self.tokens.split_first()?;
        self.tokens = rest;
        match *token {
            "+" => self.factor(),
            "-" => self.factor().map(|figure| Figure { value: -figure.value, ..figure }),
            "(" => {
                let inside = self.sum()?;
                self.take(&[")"])?;
                Some(inside)
            }
            _ if token.starts_with(|c: char| c.is_ascii_digit() || c == '.') => {
                let digits = token.trim_end_matches(['f', 'F', 'd']).replace('_', "");
                Some(Figure {
                    value: digits.parse().ok()?,
                    is_whole: token.chars().all(|c| c.is_ascii_digit() || c == '_'),
                })
            }
            _ if self.take(&["("]).is_some() => self.call(token),
            _ => (self.known)(token),
        }
    }

    fn call(&mut self, function: &str) -> Option<Figure> {
        let first = self.sum()?.value;
        let second = self.take(&[","]).and_then(|_| self.sum());
        self.take(&[")"])?;
        let value = match (function.rsplit('.').next()?.to_lowercase().as_str(), second) {
            ("float", None) => first,
            ("abs" | "absf", None) => first.abs(),
            ("deg_to_rad" | "degtorad", None) => first.to_radians(),
            ("sqrt", None) => first.sqrt(),
            ("pow", Some(power)) => libm::pow(first, power.value),
            _ => return None,
        };
        Some(Figure::fractional(value))
    }
}
