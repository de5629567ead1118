//! The weights as training keeps them.

use anyhow::Context;
use bytemuck::{cast_slice, cast_slice_mut, zeroed_vec};
use inarow_gomoku::network::{FEATURES, INPUTS, ROLES, Weights, head::HIDDEN};

use super::algebra::add;

/// Weights that all roles share, and then each role's difference from them.
pub(super) struct Model(pub Vec<Weights>);

pub const SIZE: usize = size_of::<Weights>() / size_of::<f32>();

impl Model {
    pub fn random(random: &mut fastrand::Rng) -> Model {
        let mut model = Model(zeroed_vec(1 + ROLES));
        let Weights { parts, head } = &mut model.0[0];
        let mut fill = |numbers: &mut [f32], mean: f32, spread: f32| {
            numbers.fill_with(|| mean + spread * (2.0 * random.f32() - 1.0));
        };
        for part in parts {
            fill(&mut part[..FEATURES / 2], 0.005, 0.05);
            fill(&mut part[FEATURES / 2..], 0.08, 0.0);
        }
        fill(head.first[0].as_flattened_mut(), 0.0, 0.1);
        fill(&mut head.first[1][INPUTS], 1.0, 0.0);
        fill(head.second.as_flattened_mut(), 0.0, 0.2);
        fill(head.last.as_flattened_mut(), 0.0, 0.1);
        head.policy.iter_mut().for_each(|term| fill(&mut term[HIDDEN], 0.0, 0.5));
        model
    }

    /// The model of a file of weights: the roles share their mean.
    pub fn read(file: &[u8]) -> anyhow::Result<Model> {
        let mut model = Model(zeroed_vec(1 + ROLES));
        for (role, weights) in model.0[1..].iter_mut().enumerate() {
            *weights = *Weights::read(file, role).context("the weights have another shape")?;
        }
        let (shared, roles) = cast_slice_mut::<_, f32>(&mut model.0).split_at_mut(SIZE);
        roles.chunks(SIZE).for_each(|role| add(shared, role, 1.0 / ROLES as f32));
        roles.chunks_mut(SIZE).for_each(|role| add(role, shared, -1.0));
        Ok(model)
    }

    #[inline(always)]
    pub fn write_roles(&self, roles: &mut [Weights]) {
        let (shared, differences) = cast_slice::<_, f32>(&self.0).split_at(SIZE);
        let roles = cast_slice_mut::<_, f32>(roles).chunks_mut(SIZE);
        for (role, difference) in roles.zip(differences.chunks(SIZE)) {
            role.copy_from_slice(shared);
            add(role, difference, 1.0);
        }
    }

    pub fn roles(&self) -> Vec<Weights> {
        let mut roles = zeroed_vec(ROLES);
        self.write_roles(&mut roles);
        roles
    }

    /// Adds the gradient of the `roles` to this one of a model, and leaves zeros.
    #[inline(always)]
    pub fn absorb(&mut self, roles: &mut [Weights]) {
        let (shared, differences) = cast_slice_mut::<_, f32>(&mut self.0).split_at_mut(SIZE);
        let roles = cast_slice_mut::<_, f32>(roles).chunks_mut(SIZE);
        for (role, difference) in roles.zip(differences.chunks_mut(SIZE)) {
            add(shared, role, 1.0);
            add(difference, role, 1.0);
            role.fill(0.0);
        }
    }

    /// The weights as the engine reads them.
    pub fn file(&self) -> Vec<u8> {
        Weights::file(&self.roles())
    }
}
