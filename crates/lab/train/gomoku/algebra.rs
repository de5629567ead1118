//! Sums and products of rows, written so that they vectorise.

use inarow_gomoku::network::head::layer;

/// The shorter length must be a multiple of 8. Each 8 are read before any is written, so that they
/// are one vector even where the compiler cannot rule out an overlap.
#[inline(always)]
pub fn add(sums: &mut [f32], numbers: &[f32], factor: f32) {
    for (sums, &numbers) in sums.as_chunks_mut::<8>().0.iter_mut().zip(numbers.as_chunks::<8>().0) {
        let mut new = *sums;
        for i in 0..8 {
            new[i] += factor * numbers[i];
        }
        *sums = new;
    }
}

#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut parts = [0.0; 8];
    for (a, b) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
        (0..8).for_each(|i| parts[i] += a[i] * b[i]);
    }
    let [a, b, c, d, e, f, g, h] = std::hint::black_box(parts);
    (a + b + (c + d)) + (e + f + (g + h))
}

/// Brings every singular value of a matrix to about 1, by the Newton-Schulz iteration.
#[inline(always)]
pub fn orthogonalise<const N: usize>(rows: &mut [[f32; N]]) {
    let norm = dot(rows.as_flattened(), rows.as_flattened()).sqrt() + 1e-9;
    rows.as_flattened_mut().iter_mut().for_each(|number| *number /= norm);
    // As layers, these have no biases.
    let (mut gram, mut factor) = (vec![[0.0; N]; N + 1], vec![[0.0; N]; N + 1]);
    for _ in 0..5 {
        for (index, products) in gram[..N].iter_mut().enumerate() {
            *products = [0.0; N];
            rows.iter().for_each(|row| add(products, row, row[index]));
        }
        // The polynomial is that of Jordan's Muon. It is steep at zero, and stays near 1 after.
        for (index, row) in factor[..N].iter_mut().enumerate() {
            *row = [0.0; N];
            add(row, &layer(&gram[index], &gram), 2.0315);
            add(row, &gram[index], -4.775);
            row[index] += 3.4445;
        }
        for row in &mut *rows {
            *row = layer(row, &factor);
        }
    }
}

#[test]
fn unequal_directions_come_out_about_equal() {
    let mut rows = [[0.0; 8]; 8];
    (0..8).for_each(|i| rows[i][(3 * i) % 8] = 0.6f32.powi(i as i32));
    orthogonalise(&mut rows);
    assert!((0..8).all(|i| (0.6..1.3).contains(&rows[i][(3 * i) % 8])), "{rows:?}");
}
