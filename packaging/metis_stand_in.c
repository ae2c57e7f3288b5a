/* Takes the place of METIS 4 in the installers, since its licence forbids redistribution.
 *
 * CasADi's Ipopt and MUMPS link to these three functions. The solver asks MUMPS for another
 * ordering, so they are not called. If they were, they would give a valid answer of no merit. */

void metis_nodend_(int *size, int *starts, int *neighbours, int *base, int *options, int *order,
                   int *inverse) {
    for (int i = 0; i < *size; i++) order[i] = inverse[i] = i + *base;
}

void metis_nodewnd_(int *size, int *starts, int *neighbours, int *weights, int *base, int *options,
                    int *order, int *inverse) {
    metis_nodend_(size, starts, neighbours, base, options, order, inverse);
}

void METIS_PartGraphKway(int *size, int *starts, int *neighbours, int *node_weights,
                         int *edge_weights, int *weighted, int *base, int *parts, int *options,
                         int *cut, int *part) {
    for (int i = 0; i < *size; i++) part[i] = (int)((long long)i * *parts / *size) + *base;
    *cut = 0;
}
